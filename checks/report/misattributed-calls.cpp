#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "gprof/model/distortion.hpp"
#include "profile/profile.hpp"
#include "profile/totals.hpp"

namespace fprofdoctor::checks::misattributed_calls {

namespace {

/// The catalogue's threshold: by 5%, the calls of a routine that has 5% of the samples.
bool changes_hot_calls(const profile::Totals& totals, std::size_t routine, std::uint64_t moved) {
  return totals.is_material(totals.samples[routine]) && 20 * moved >= totals.calls[routine];
}

std::optional<Finding> judge_sum(const Facts& facts) {
  const std::vector<std::size_t> lost = gprof::calls_lost_in_sum(
      facts.need<binary::Image>(), facts.need<binary::CodeMap>(), facts.need<profile::Profile>());
  if (lost.empty()) return std::nullopt;
  return Finding{.severity = warning_if(facts.need<profile::Totals>().is_material(samples_in(facts, lost))),
                 .confidence = Confidence::likely,
                 .summary = fmt::format("gprof -s has put the calls of {} under another name, for good",
                                        routine_names(facts, lost)),
                 .evidence = {"It writes each call under a routine that it accepts. The times are unharmed."},
                 .fixes = {{"Give the doctor the files that were summed; it merges them itself"}}};
}

Outcome judge(const Facts& facts) {
  if (const std::optional<Finding> summed = judge_sum(facts)) return *summed;
  const auto& distortion = facts.need<gprof::Distortion>();
  const auto& image = facts.need<binary::Image>();
  const auto& map = facts.need<binary::CodeMap>();
  const auto& totals = facts.need<profile::Totals>();
  if (facts.need<profile::Profile>().arcs.empty()) return skipped("the profile has no calls");

  std::vector<const gprof::Transfer*> moves;
  std::map<std::string_view, std::uint64_t> gained;
  bool material = false;
  for (const gprof::Transfer& transfer : distortion.transfers) {
    if (transfer.calls == 0) continue;
    moves.push_back(&transfer);
    if (!counts_against_user(facts, map.routines[transfer.routine])) continue;
    gained[transfer.shown_as] += transfer.calls;
    material = material || changes_hot_calls(totals, transfer.routine, transfer.calls);
  }
  if (moves.empty()) return passed("gprof gives each call to its true routine");
  for (std::size_t i = 0; i < map.routines.size() && !material; ++i) {
    const auto gain = gained.find(image.without_prefix(map.routines[i].symbol));
    material = gain != gained.end() && !gain->first.empty() && changes_hot_calls(totals, i, gain->second);
  }

  Finding finding{.severity = warning_if(material),
                  .confidence = confidence_of(distortion),
                  .summary = fmt::format("gprof counts the calls of {} under another name",
                                         moves.size() == 1 ? name_in(facts, map.routines[moves[0]->routine])
                                                           : counted(moves.size(), "routine")),
                  .fixes = {repair_fix(), profile_fix()},
                  .profile_remark = ""};
  const auto weight = [&](const gprof::Transfer* transfer) {
    return std::pair(totals.samples[transfer->routine], transfer->calls);
  };
  std::ranges::stable_sort(moves, std::greater(), weight);
  for (const gprof::Transfer* move : at_most(5, moves)) {
    finding.evidence.push_back(
        fmt::format("{} to {}: shown {}.", counted(move->calls, "call"), name_in(facts, map.routines[move->routine]),
                    move->shown_as.empty() ? "nowhere" : "under " + gprof::row_name(move->shown_as)));
  }
  finding.evidence.emplace_back(reason_text(moves[0]->reason));
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::local_symbols_stripped, id::misattributed_time},
          .effect = Effect::misleading_rows,
          .qualifies_profile = true,
          .triage = {
              .explains = {{Symptom::wrong_names, sometimes}, {Symptom::wrong_calls, sometimes}},
              .cause = "On Windows, gprof counts the calls of a static or private routine under the routine before it",
              .test = {"Does a static, private or contained routine come next in the source?", "If so, this is it"},
              .fix = repair_fix(),
              .needs = {Trait::on_windows}}};
}

}  // namespace fprofdoctor::checks::misattributed_calls
