#pragma once

#include "gather/investigation.hpp"
#include "model/report.hpp"

namespace fprofdoctor {

std::vector<Detail> details_of(const Investigation& facts);

}  // namespace fprofdoctor
