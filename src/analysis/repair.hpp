#pragma once

#include <stdexcept>

#include "analysis/module.hpp"
#include "model/code.hpp"
#include "model/profile.hpp"
#include "model/repair.hpp"

namespace fprofdoctor {

struct CannotRepair : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws CannotRepair.
Repair make_repair(const Module& module, const Profile& profile, const Profiles& profiles, const Fits& fits);

/// What the symbol file calls a routine.
std::string repaired_name(const Routine& routine, const Naming& naming);

}  // namespace fprofdoctor
