#pragma once

#include "cli/commands.hpp"
#include "diagnose/profiling.hpp"

namespace fprofdoctor::cli {

// Each throws InputError.

/// For recordings, or a program and its gmon.out files.
diagnose::ProfileRequest request_for_files(const Strings& inputs, const ProfileOptions& options);
/// The request refers to the options.
diagnose::ProfileRequest request_for_run(const ProfileOptions& options, const host::Environment& environment);

}  // namespace fprofdoctor::cli
