#pragma once

#include "diagnose/investigation.hpp"
#include "findings/report.hpp"

namespace fprofdoctor::diagnose {

std::vector<Detail> details_of(const Investigation& facts);

}  // namespace fprofdoctor::diagnose
