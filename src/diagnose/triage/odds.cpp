#include "diagnose/triage/odds.hpp"

#include <algorithm>

namespace fprofdoctor::diagnose {

namespace {

// A stated fact counts for more than a word in passing.
constexpr double for_a_fact = 7;
constexpr double for_a_hint = 2.5;
constexpr double for_its_system = 3;

double strength_of(Confidence confidence) { return confidence == Confidence::possible ? for_a_hint : for_a_fact; }

/// 0 where the fault cannot be.
double weight_against(const checks::Triage& triage, const Facts& facts) {
  double weight = 1;
  for (const Trait trait : triage.vetoed_by) {
    if (const Sign sign = sign_of(facts, trait))
      weight *= sign->confidence == Confidence::possible ? 1 / for_a_hint : 0;
  }
  const auto* account = facts.find<Account>();
  if (account != nullptr && !triage.favoured_by.empty() && account->denied.contains(triage.favoured_by[0])) return 0;
  const auto [system, source] = platform_of(facts).system;
  if (triage.only_on.empty() || system == Platform::System::unknown) return weight;
  if (std::ranges::find(triage.only_on, system) != triage.only_on.end()) return weight * for_its_system;
  return source.confidence == Confidence::possible ? weight / for_a_hint : 0;
}

}  // namespace

bool explains(const checks::Triage& triage, Symptom symptom) {
  return std::ranges::any_of(triage.explains, [&](const auto& each) { return each.first == symptom; });
}

double weight_of(const checks::Triage& triage, const Complaints& complaints, checks::Odds floor) {
  double weight = 0;
  for (const auto& [symptom, odds] : triage.explains) {
    if (complaints.contains(symptom))
      weight += complaints.at(symptom).weight * static_cast<double>(std::max(odds, floor));
  }
  return weight;
}

Likelihood likelihood_of(const checks::Triage& triage, const Complaints& complaints, const Facts& facts,
                         const Finding* found) {
  const auto holds = [&](Trait trait) { return sign_of(facts, trait).has_value(); };
  if (found == nullptr && !triage.needs.empty() && std::ranges::none_of(triage.needs, holds)) return {};
  checks::Odds floor = checks::if_shown;
  if (found != nullptr) floor = found->confidence == Confidence::possible ? checks::rare : checks::sometimes;
  Likelihood likelihood{weight_of(triage, complaints, floor)};
  if (likelihood.weight == 0) return likelihood;
  double favour = found != nullptr ? strength_of(found->confidence) : 1;
  for (const std::vector<Trait>* traits : {&triage.needs, &triage.favoured_by}) {
    for (const Trait trait : *traits) {
      const Sign sign = sign_of(facts, trait);
      if (!sign || sign->evidence.empty()) continue;
      favour = std::max(favour, strength_of(sign->confidence));
      for (const std::string& line : sign->evidence) add_once(likelihood.evidence, line);
    }
  }
  likelihood.weight *= favour * weight_against(triage, facts);
  return likelihood;
}

}  // namespace fprofdoctor::diagnose
