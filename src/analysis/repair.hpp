#pragma once

#include "model/code.hpp"
#include "model/facts.hpp"
#include "model/repair.hpp"

namespace fprofdoctor {

Repair make_repair(const Facts& facts);

/// What the symbol file calls a routine.
std::string repaired_name(const Routine& routine, const Naming& naming);

}  // namespace fprofdoctor
