#pragma once

#include "cli/commands.hpp"
#include "findings/report.hpp"
#include "profile/table.hpp"

namespace fprofdoctor::cli {

struct LoadedTable {
  profile::ProfileTable table;
  profile::Profile profile;  ///< What the table was made from.
  bool is_damaged = false;
  bool run_failed = false;
  std::optional<findings::Report> failed_build;  ///< In the table's place.
};

// Each throws InputError.
/// From a recording, or from a program and its gmon.out files.
LoadedTable table_from_files(const Strings& inputs, const ProfileOptions& options);
/// Runs the program, and saves the recording.
LoadedTable table_from_run(const ProfileOptions& options);

}  // namespace fprofdoctor::cli
