#pragma once

#include "model/gmon.hpp"

namespace fprofdoctor {

/// Always the GNU layout, which every GNU gprof reads. A bucket or a count that is too large for its field goes on in
/// further records, which gprof adds up.
std::string write_gmon(const Gmon& gmon);

}  // namespace fprofdoctor
