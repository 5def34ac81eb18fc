#pragma once

#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::gprof {

/// Always the GNU layout, which every GNU gprof reads. A bucket or a count that is too large for its field goes on in
/// further records, which gprof adds up.
std::string write_gmon(const Gmon& gmon);

}  // namespace fprofdoctor::gprof
