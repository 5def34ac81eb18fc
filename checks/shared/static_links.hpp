#pragma once

#include "checks/rule.hpp"

namespace fprofdoctor::checks {

/// Ways to bring libraries' code into the program, where gprof sees it. `suspects` have the time, the most first.
std::vector<Fix> static_link_fixes(const Facts& facts, const Strings& suspects);

}  // namespace fprofdoctor::checks
