#pragma once

#include "model/code.hpp"

namespace fprofdoctor {

Instrumentation find_instrumentation(const Binary& binary);

}  // namespace fprofdoctor
