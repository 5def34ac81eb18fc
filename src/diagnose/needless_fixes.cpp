#include "diagnose/needless_fixes.hpp"

#include <algorithm>
#include <utility>

#include "facts/optimisation.hpp"
#include "toolchain/flags.hpp"

namespace fprofdoctor::diagnose {

namespace {

using Kind = Change::Kind;

bool are_opposed(const Change& one, const Change& other) {
  if (one.kind == Kind::set_variable && other.kind == Kind::set_variable)
    return one.words[0] == other.words[0] && one.words != other.words;
  const bool share_a_step = one.step == other.step || one.step == Step::both || other.step == Step::both;
  if (!one.edits_flags() || !other.edits_flags() || !share_a_step) return false;
  if (one.kind != other.kind) return one.words == other.words;
  return one.kind == Kind::add_flag && one.words != other.words && toolchain::optimisation_level(one.words) &&
         toolchain::optimisation_level(other.words);
}

bool undoes(const Fix& one, const Fix& other) {
  return std::ranges::any_of(one.changes, [&](const Change& change) {
    return std::ranges::any_of(other.changes, [&](const Change& next) { return are_opposed(change, next); });
  });
}

/// A flag for the link alone leaves no record, and a unit without -g none at all.
bool is_in_force(const Fix& fix, const Optimisation* recorded) {
  return recorded != nullptr && !fix.changes.empty() && !fix.cures &&
         std::ranges::all_of(fix.changes, [&](const Change& change) {
           const auto has_it = [&](const Optimisation::Entry& entry) { return has_word(entry.flags, change.words[0]); };
           return change.kind == Kind::add_flag && change.step != Step::link &&
                  starts_with_any(change.words[0], {"-f", "-O"}) && std::ranges::all_of(recorded->entries, has_it);
         });
}

}  // namespace

void drop_needless_fixes(std::vector<Finding>& findings, const Facts& facts) {
  std::vector<std::vector<Fix>> kept(findings.size());
  std::vector<CheckId> gives_way_to(findings.size());
  const auto keep_if_wanted = [&](std::size_t index, const Fix& fix) {
    if (std::ranges::any_of(fix.changes, &Change::edits_flags) && is_in_force(fix, facts.find<Optimisation>())) return;
    for (std::size_t other = 0; other < findings.size() && fix.verified != Verified::failed; ++other) {
      const auto is_undone = [&](const Fix& its) { return its.verified != Verified::failed && undoes(fix, its); };
      if (other == index || std::ranges::none_of(kept[other], is_undone)) continue;
      gives_way_to[index] = findings[other].id;
      return;
    }
    kept[index].push_back(fix);
  };
  // Each finding's best fix comes before any finding's second best.
  for (std::size_t rank = 0, left = 1; std::exchange(left, 0) > 0; ++rank) {
    for (std::size_t index = 0; index < findings.size(); ++index) {
      if (rank >= findings[index].fixes.size()) continue;
      keep_if_wanted(index, findings[index].fixes[rank]);
      ++left;
    }
  }
  for (std::size_t index = 0; index < findings.size(); ++index) {
    if (kept[index].empty() && !findings[index].fixes.empty()) {
      kept[index] = {
          {gives_way_to[index].empty()
               ? "The flag for this is already in force, so only a change to the source would help"
               : fmt::format("See to {} first: the fix for this would undo the fix for that", gives_way_to[index])}};
    }
    findings[index].fixes = std::move(kept[index]);
  }
}

}  // namespace fprofdoctor::diagnose
