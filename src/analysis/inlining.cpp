#include "analysis/inlining.hpp"

#include "analysis/buckets.hpp"
#include "formats/flags.hpp"

namespace fprofdoctor {

namespace {

/// The main program inside `main`, and a routine inside itself, are where a reader expects them.
bool hides_a_routine(const Scope& scope) {
  return scope.inline_depth > 0 && !scope.is_main_program && scope.name != scope.host;
}

/// Lays a stretch over those already in place.
void paint(std::map<Address, InlinedStretch>& stretches, const InlinedStretch& top) {
  for (const Address cut : {top.range.start, top.range.end}) {
    const auto next = stretches.lower_bound(cut);
    if (next == stretches.begin() || !std::prev(next)->second.range.holds(cut)) continue;
    InlinedStretch& under = std::prev(next)->second;
    stretches[cut] = {{cut, under.range.end}, under.scope};
    under.range.end = cut;
  }
  stretches.erase(stretches.lower_bound(top.range.start), stretches.lower_bound(top.range.end));
  stretches[top.range.start] = top;
}

/// GCC always records its target; a line without any flag means that recording was off.
bool records_flags(std::string_view producer) { return contains(producer, " -"); }

}  // namespace

std::vector<InlinedStretch> inlined_stretches(const Scopes& scopes) {
  std::map<Address, InlinedStretch> stretches;
  // An inner copy is listed after the one that holds it.
  for (const Scope& scope : scopes.scopes) {
    if (!hides_a_routine(scope)) continue;
    for (const Range& range : scope.ranges) paint(stretches, {range, &scope});
  }
  std::vector<InlinedStretch> list;
  list.reserve(stretches.size());
  for (const auto& [start, stretch] : stretches) list.push_back(stretch);
  return list;
}

InlinedTime inlined_time(const Scopes& scopes, const TrueProfile* truth) {
  const std::vector<InlinedStretch> stretches = inlined_stretches(scopes);
  std::map<std::pair<std::string_view, std::string_view>, double> samples;
  for (const InlinedStretch& stretch : stretches) samples[{stretch.scope->name, stretch.scope->host}] = 0;
  InlinedTime time;
  for (std::size_t i = 0; truth != nullptr && i < truth->hits.size(); ++i) {
    const TrueProfile::Hit& hit = truth->hits[i];
    for (const Share& share : share_out(stretches, hit.code, 0)) {
      const double part = static_cast<double>(hit.samples * share.code.size()) / static_cast<double>(hit.code.size());
      samples[{stretches[share.index].scope->name, stretches[share.index].scope->host}] += part;
      time.samples += part;
    }
  }
  for (const auto& [names, count] : samples)
    time.entries.push_back({std::string(names.first), std::string(names.second), count});
  std::ranges::stable_sort(time.entries, std::greater(), &InlinedTime::Entry::samples);
  return time;
}

Optimisation::Entry optimisation_entry(std::string unit, const Words& flags, std::string_view default_level) {
  std::string level = optimisation_level(flags).value_or(std::string(default_level));
  const bool inlines = allows_inlining(flags, level);
  return {std::move(unit), std::move(level), inlines};
}

std::optional<Optimisation> recorded_optimisation(const Binary& binary, const std::vector<Unit>& units) {
  Optimisation found{.source = "the debug information"};
  for (const Unit& unit : units) {
    if (unit.users && !unit.made_at_link() && records_flags(unit.producer)) {
      found.entries.push_back(optimisation_entry(std::string(base_name(unit.name)), split_words(unit.producer)));
    }
  }
  if (!found.entries.empty()) return found;

  found.source = "the recorded switches";
  // Older compilers record one flag to a string, with nothing between the units.
  const bool flag_by_flag = std::ranges::none_of(binary.recorded_switches, records_flags);
  for (const std::string& line : flag_by_flag ? Words{join(binary.recorded_switches)} : binary.recorded_switches) {
    if (!line.empty()) found.entries.push_back(optimisation_entry("", split_words(line)));
  }
  return found.entries.empty() ? std::nullopt : std::optional(found);
}

}  // namespace fprofdoctor
