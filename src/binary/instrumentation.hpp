#pragma once

#include "binary/code.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

Instrumentation find_instrumentation(const Image& image);

}  // namespace fprofdoctor::binary
