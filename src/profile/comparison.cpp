#include "profile/comparison.hpp"

#include <cmath>

#include "profile/totals.hpp"

namespace fprofdoctor::profile {

NamedTotals::NamedTotals(const Profile& profile) {
  const Totals totals = totals_of(profile);
  for (std::size_t i = 0; i < profile.functions.size(); ++i) {
    if ((totals.samples[i] == 0 && totals.calls[i] == 0) || profile.functions[i].is_hook) continue;
    Total& total = by_name[profile.functions[i].symbol];
    total.seconds += totals.samples[i] / totals.rate;
    total.calls += totals.calls[i];
  }
}

NamedTotals::Total NamedTotals::of(std::string_view name) const {
  const auto found = by_name.find(name);
  return found == by_name.end() ? Total{} : found->second;
}

std::optional<std::string> first_difference(const NamedTotals& expected, const NamedTotals& printed,
                                            double tolerance_seconds) {
  for (const auto& [name, wanted] : expected.by_name) {
    const NamedTotals::Total got = printed.of(name);
    if (std::abs(got.seconds - wanted.seconds) > tolerance_seconds) {
      return fmt::format("it prints {:.2f} s for {}, which has {:.2f} s", got.seconds, name, wanted.seconds);
    }
    // What stands above 32 bits is the concern of call-counts-garbled.
    if (static_cast<std::uint32_t>(got.calls - wanted.calls) != 0) {
      return fmt::format("it prints {} for {}, which has {}", counted(got.calls, "call"), name,
                         with_commas(wanted.calls));
    }
  }
  return std::nullopt;
}

}  // namespace fprofdoctor::profile
