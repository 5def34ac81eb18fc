#pragma once

#include <stdexcept>

#include "binary/code.hpp"
#include "binary/module.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"
#include "profile/profile.hpp"

namespace fprofdoctor::gprof {

/// What stock `gprof -S` needs in order to print the truth.
struct Repair {
  Gmon gmon;
  std::string symbols;                      ///< In nm's format.
  Strings changes;                          ///< What was done, for the user.
  Strings losses;                           ///< What could not be saved.
  std::vector<std::size_t> linked_regions;  ///< The routines that were each given one call from their owner.
};

struct CannotRepair : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws CannotRepair.
Repair make_repair(const binary::Module& module, const profile::Profile& profile, const GmonFiles& profiles,
                   const Fits& fits);

/// What the symbol file calls a routine.
std::string repaired_name(const binary::Routine& routine, const binary::Naming& naming);

/// How the real gprof reads the repaired files.
struct RepairCheck {
  bool agrees = false;
  std::string detail;
  bool gprof_ran = false;  ///< Otherwise this gprof cannot read the program, which says nothing of the repair.
};

}  // namespace fprofdoctor::gprof
