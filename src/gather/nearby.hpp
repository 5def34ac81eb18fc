#pragma once

#include "formats/binary_reader.hpp"
#include "model/gmon.hpp"

namespace fprofdoctor {

/// Throws InputError.
Gmon read_profile(const Path& file, const Image* executable = nullptr);

/// Whether the profile is this executable's, moved or not.
bool wrote_profile(const Image& image, const Path& profile);

/// A folder's gmon.out, or its gmon.out.PID files: whichever was written last.
std::vector<Path> profiles_in(const Path& folder);

}  // namespace fprofdoctor
