#pragma once

#include <cstdint>

#include "base/text.hpp"

namespace fprofdoctor::project {

/// With its variables expanded.
struct MakeRule {
  Strings targets;
  Strings needs;
  Strings commands;
};

enum class Reach : std::uint8_t {
  surely,
  perhaps,  ///< It makes a file that no rule plainly needs. A name that make works out may lead to it.
  never,
};

/// For each rule, whether make comes to it. Without `goals`, it starts at the first.
std::vector<Reach> reach_of(const std::vector<MakeRule>& rules, Strings goals);

}  // namespace fprofdoctor::project
