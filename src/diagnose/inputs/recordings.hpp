#pragma once

#include <memory>

#include "base/path.hpp"
#include "profile/profile.hpp"

namespace fprofdoctor::diagnose {

/// Their sum. Throws InputError.
std::shared_ptr<const profile::Profile> read_recordings(const std::vector<Path>& files);

}  // namespace fprofdoctor::diagnose
