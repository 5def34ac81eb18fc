// Each is called in a child before exec, and is false if the kernel would not.
#pragma once

#include "host/enclosure.hpp"

namespace fprofdoctor::host {

bool enter(const Enclosure& enclosure);

bool enter_own_mounts(const std::vector<Path>& writable, const std::vector<Layer>& layers);
bool enter_landlock(const std::vector<Path>& writable);

}  // namespace fprofdoctor::host
