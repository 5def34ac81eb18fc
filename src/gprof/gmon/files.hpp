#pragma once

#include "binary/image.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::gprof {

/// Throws InputError.
Gmon read_gmon_file(const Path& file, const binary::Image* executable = nullptr);

/// Whether the profile is this executable's, moved or not.
bool wrote_profile(const binary::Image& image, const Path& profile);

/// A folder's gmon.out, or its gmon.out.PID files: whichever was written last.
std::vector<Path> gmon_files_in(const Path& folder);

}  // namespace fprofdoctor::gprof
