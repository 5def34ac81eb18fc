#pragma once

#include <limits>

#include "base/path.hpp"
#include "base/text.hpp"

namespace fprofdoctor::host {

inline constexpr std::size_t whole_file = std::numeric_limits<std::size_t>::max();

/// Up to `most` bytes from the start. Throws InputError.
std::string read_file(const Path& file, std::size_t most = whole_file);
std::optional<std::string> try_read_file(const Path& file, std::size_t most = whole_file);
/// Up to `most` bytes from the end; empty if it cannot be read.
std::string end_of_file(const Path& file, std::size_t most);
/// Throws InputError. `kind` completes "the limit for ...".
void refuse_if_larger(const Path& file, std::uint64_t limit, std::string_view kind);

bool is_file(const Path& path);
bool is_folder(const Path& path);
/// It is setuid or setgid.
bool gains_rights(const Path& program);
bool same_file(const Path& first, const Path& second);
std::uint64_t size_of(const Path& file);
/// Seconds since 1970; 0 if it does not exist.
double modified_time(const Path& path);
/// Sorted; empty if it cannot be listed.
Strings names_in(const Path& folder);
/// The regular files at any depth. No link is followed.
std::vector<Path> files_below(const Path& folder);

Path working_directory();
Path absolute_path(const Path& path);
/// With links followed, as far as it exists.
Path real_path(const Path& path);
/// Whether `path` is the folder or lies below it, with links followed.
bool is_within(const Path& path, const Path& folder);
/// The same, by their spelling alone.
bool lies_in(const Path& path, const Path& folder);
/// The path itself or the nearest folder above it that exists, with links followed.
Path nearest_folder(const Path& path);
/// Whether this user could write, delete or make it.
bool may_change(const Path& path);
bool is_startable(const Path& file);
/// The folder that holds a file; "." for a bare name.
Path folder_of(const Path& file);

/// Without a needless "./".
Path in_folder(const Path& folder, const std::string& name);

}  // namespace fprofdoctor::host
