#pragma once

#include <algorithm>
#include <cmath>

#include "record/ranks.hpp"

namespace fprofdoctor::record {

/// When a rank saves, in seconds since its start. The ranks of a job take turns, and together save at most 500 files
/// a second, since they share one file system.
struct CheckpointTimes {
  Rank rank;

  [[nodiscard]] double least_gap() const { return std::max(10.0, rank.of / 500.0); }
  [[nodiscard]] double first() const {
    constexpr double golden_section = 0.6180339887;
    return 5 + least_gap() * std::fmod(golden_section * rank.number.value_or(0), 1);
  }
  [[nodiscard]] double after(double moment) const {
    return moment + std::max(least_gap(), std::min(moment / 4, 300.0));
  }
};

}  // namespace fprofdoctor::record
