#include "checks/shared/costs.hpp"
#include "checks/shared/loop_order.hpp"

namespace fprofdoctor::checks::strided_access {

namespace {

/// About what one core's caches hold.
constexpr std::uint64_t least_span = 2'000'000;
/// A short loop over far-apart arrays finds them all in the cache at its next start.
constexpr std::uint64_t least_turns = 100;
/// With more work for each access, the processor has time to fetch the next.
constexpr std::uint64_t most_instructions_for_an_access = 30;

double span_of(const profile::Turn& turn) { return static_cast<double>(turn.stride) * static_cast<double>(turn.turns); }

bool waits_for_memory(const profile::Turn& turn) {
  return turn.calls == 0 && turn.turns >= least_turns && span_of(turn) >= least_span &&
         turn.instructions <= most_instructions_for_an_access * turn.strided_accesses;
}

Fix fix_for(const Profile& recorded, const Profile::Loop& loop) {
  const Profile::Index line = loop.locations[0];
  // As in a transposition, another order would only move the stride to the other array.
  if (loop.turn.adjacent_accesses >= loop.turn.strided_accesses)
    return {
        "Work on blocks of about 32 by 32 elements at a time, or store the array that is crossed the other way round"};
  const bool is_fortran = is_fortran_at(recorded, line);
  const std::optional<LoopSwap> swap = loop_swap_at(recorded, line);
  if (!swap)
    return {fmt::format("Let the innermost loop run over the {} index of the arrays", is_fortran ? "first" : "last")};
  return source_fix(
      fmt::format("Make the loop over {} the innermost, if no turn needs the result of another", swap->variable),
      recorded, line, swap->now, swap->better);
}

Outcome judge(const Facts& facts) {
  const Profile& recorded = need_recording(facts);
  if (recorded.loops.empty()) return unknown("single steps saw no loop; they need ptrace on x86-64 Linux");
  std::vector<const Profile::Loop*> loops;
  for (const Profile::Loop& loop : recorded.loops) {
    if (waits_for_memory(loop.turn)) loops.push_back(&loop);
  }
  std::ranges::stable_sort(loops, std::greater(), [](const Profile::Loop* loop) { return span_of(loop->turn); });
  const Costs costs = costs_of_loops(recorded, loops);
  if (!costs.matters()) return passed("the costly loops go through memory in order, or stay in the cache");
  const Profile::Index line = costs.costliest_line();
  const Profile::Loop& loop =
      **std::ranges::find(loops, line, [](const Profile::Loop* each) { return each->locations[0]; });
  Finding finding = costs.reason(line, "is in loops that jump through memory, and so wait for it");
  finding.evidence =
      Strings{fmt::format("The loop at {}, steps through memory by {} bytes, over at least {:.0f} MB.",
                          place_text(recorded, line), with_commas(loop.turn.stride), span_of(loop.turn) / 1e6)} +
      costs.other_lines();
  finding.fixes = {fix_for(recorded, loop)};
  return finding;
}

}  // namespace

Rule rule() { return speed_rule(judge); }

}  // namespace fprofdoctor::checks::strided_access
