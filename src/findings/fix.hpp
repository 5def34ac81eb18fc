#pragma once

#include "toolchain/change.hpp"

namespace fprofdoctor::findings {

// What fixes are made of.
using toolchain::add_flag;
using toolchain::Change;
using toolchain::Changes;
using toolchain::flags_changed;
using toolchain::paste;
using toolchain::path_first;
using toolchain::remove_flag;
using toolchain::run_command;
using toolchain::set_variable;
using toolchain::Step;
using toolchain::use_compiler;
using toolchain::use_executable;
using toolchain::use_gprof;

enum class Verified : std::uint8_t { probe, build, data, untested, failed };

/// A fix without changes is a manual step.
struct Fix {
  std::string summary;
  Changes changes;
  std::string must_show;  ///< A routine that its commands must print.

  // The engine fills in the rest.
  bool cures = false;  ///< Its changes remove the fault, even if the lines that are printed for them were not tried.
  Verified verified = Verified::untested;
  std::string trial;  ///< What happened when it was tried, or why it was not.
  Changes earlier;    ///< Other faults' fixes, which had to be in place before this fault showed.
  std::string snippet;

  [[nodiscard]] bool worked() const { return verified != Verified::untested && verified != Verified::failed; }
};

}  // namespace fprofdoctor::findings
