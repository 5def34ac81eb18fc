#pragma once

#include <span>

#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::gprof {

/// The code that the runtime counted into one bucket. gprof assumes slightly different edges.
Range counted_code(const Histogram& histogram, std::uint32_t index);

}  // namespace fprofdoctor::gprof
