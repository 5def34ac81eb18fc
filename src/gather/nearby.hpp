#pragma once

#include "analysis/ledger.hpp"

namespace fprofdoctor {

/// Nothing if the file is no executable or library, or cannot be read.
std::optional<Binary> try_read_binary(const Path& file);

/// Null if it cannot be read.
std::unique_ptr<MappedLibrary> try_map_library(const Path& file);

/// Throws InputError.
Gmon read_profile(const Path& file, const Binary* executable = nullptr);

/// Whether the profile is this executable's, moved or not.
bool wrote_profile(const Binary& binary, const Path& profile);

/// A folder's gmon.out, or its gmon.out.PID files: whichever was written last.
std::vector<Path> profiles_in(const Path& folder);

}  // namespace fprofdoctor
