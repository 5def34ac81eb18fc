#pragma once

#include "model/facts.hpp"
#include "model/repair.hpp"

namespace fprofdoctor {

Repair make_repair(const Facts& facts);

/// A name as the symbol file can hold it: gprof reads short lines and splits them at blanks.
std::string name_for_symbol_file(std::string_view name);

}  // namespace fprofdoctor
