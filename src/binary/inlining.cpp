#include "binary/inlining.hpp"

#include <map>

namespace fprofdoctor::binary {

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

}  // namespace

std::vector<InlinedStretch> inlined_stretches(const std::vector<Scope>& scopes) {
  std::map<Address, InlinedStretch> stretches;
  // An inner copy is listed after the one that holds it.
  for (const Scope& scope : scopes) {
    if (!hides_a_routine(scope)) continue;
    for (const Range& range : scope.ranges) paint(stretches, {range, &scope});
  }
  std::vector<InlinedStretch> list;
  list.reserve(stretches.size());
  for (const auto& [start, stretch] : stretches) list.push_back(stretch);
  return list;
}

}  // namespace fprofdoctor::binary
