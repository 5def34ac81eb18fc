#pragma once

#include <map>
#include <optional>

#include "profile/profile.hpp"

namespace fprofdoctor::profile {

/// A profile's seconds and calls by symbol, without the hooks; routines in different files can share one.
struct NamedTotals {
  struct Total {
    double seconds = 0;
    std::uint64_t calls = 0;
  };
  std::map<std::string, Total, std::less<>> by_name;

  NamedTotals() = default;
  explicit NamedTotals(const Profile& profile);
  [[nodiscard]] Total of(std::string_view name) const;
};

/// The first thing in `printed` that differs from `expected` by more than rounding, in words.
std::optional<std::string> first_difference(const NamedTotals& expected, const NamedTotals& printed,
                                            double tolerance_seconds);

}  // namespace fprofdoctor::profile
