#pragma once

#include "model/attribution.hpp"

namespace fprofdoctor {

/// Sets the true attribution against gprof's. With the real gprof's report, only what that bears out is kept.
Distortion find_distortion(const Binary& binary, const Profiles& profiles, const CodeMap& map, const TrueProfile& truth,
                           const FlatProfile* real_report = nullptr);

/// A report's seconds and calls by name; routines in different files can share one.
struct NamedTotals {
  struct Total {
    double seconds = 0;
    std::uint64_t calls = 0;
  };
  std::map<std::string, Total, std::less<>> by_name;

  NamedTotals() = default;
  explicit NamedTotals(const FlatProfile& profile);
  [[nodiscard]] Total of(std::string_view name) const;
};

/// The first thing in `printed` that differs from `expected` by more than rounding, in words.
std::optional<std::string> first_difference(const NamedTotals& expected, const NamedTotals& printed,
                                            double tolerance_seconds);

/// The true profile without the hooks, as gprof prints it when the routines have these symbols.
NamedTotals true_totals(const Binary& binary, const CodeMap& map, const TrueProfile& truth,
                        const std::function<std::string(const Routine&)>& symbol_of);

}  // namespace fprofdoctor
