#pragma once

#include "model/code.hpp"

namespace fprofdoctor {

Instrumentation find_instrumentation(const Image& image);

}  // namespace fprofdoctor
