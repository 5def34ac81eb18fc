#pragma once

#include <set>

#include "gather/investigation.hpp"
#include "model/report.hpp"

namespace fprofdoctor {

struct ExamineOptions {
  std::set<CheckId> ignored;
  bool all_compilers = false;
  bool run_again = false;  ///< Fixes may be tried by running the user's program.
  std::string build_system;
  Words invocation;
};

/// The whole of `fprofdoctor check`. Throws InputError.
Report examine(const Setup& setup, const ExamineOptions& options, Workbench& workbench);

}  // namespace fprofdoctor
