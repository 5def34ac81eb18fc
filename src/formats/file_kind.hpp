#pragma once

#include "support/path.hpp"
#include "support/text.hpp"

namespace fprofdoctor {

enum class FileKind : std::uint8_t { executable, object, profile, source, text, unknown };

/// How many of a file's first bytes tell its kind.
inline constexpr std::size_t sniff_size = 4096;

/// By content; a damaged profile, by its name.
FileKind kind_of_file(const Path& file, std::string_view start);

bool is_macho(std::string_view start);

/// Throws InputError if an executable's own headers say that it is longer than `size`.
void refuse_if_cut(const Path& file, std::string_view start, std::uint64_t size);

}  // namespace fprofdoctor
