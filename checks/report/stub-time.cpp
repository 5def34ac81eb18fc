#include "binary/code.hpp"
#include "binary/naming.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "gprof/model/distortion.hpp"
#include "profile/totals.hpp"

namespace fprofdoctor::checks::stub_time {

namespace {

Fix flag_fix() {
  return {"Add -fno-plt, which removes the jumps and their row", {add_flag("-fno-plt", Step::compile)}};
}

constexpr const char* consequence =
    "So those routines are called very often. The time inside them is not in the profile at all.";

std::string summary_for(const std::string& row) {
  return fmt::format("{} is really spent jumping into shared libraries",
                     row.empty() ? "Time that gprof shows nowhere" : "The time under " + row);
}

Outcome judge(const Facts& facts) {
  if (const std::optional<PrintedTable> table = timed_table(facts)) {
    const gprof::FlatRow* row = row_with_time(table->flat, {"_init", "_fini"});
    if (row == nullptr) return passed("no time is under _init or _fini");
    return Finding{
        .severity = warning_if(row->percent >= 5),
        .confidence = Confidence::likely,
        .summary = summary_for(row->name),
        .evidence = {fmt::format(
                         "{} has {:.1f}% of the time, and runs for none. The jumps to library routines lie after it.",
                         row->name, row->percent),
                     consequence},
        .fixes = {flag_fix()},
        .share = row->percent / 100};
  }
  const auto& distortion = facts.need<gprof::Distortion>();
  const auto& totals = facts.need<profile::Totals>();
  double samples = 0;
  Strings targets;
  std::string shown_as;
  for (const gprof::Transfer& transfer : distortion.transfers) {
    if (transfer.reason != gprof::Transfer::Reason::stub || has_known_answer(facts)) continue;
    const binary::Routine& stub = facts.need<binary::CodeMap>().routines[transfer.routine];
    if (samples == 0) shown_as = gprof::row_name(transfer.shown_as);
    samples += transfer.samples;
    if (!stub.symbol.empty()) add_once(targets, binary::source_name(stub, facts.need<binary::Naming>()).name);
  }
  if (samples == 0) return passed("no time is in the jumps to shared libraries");
  return Finding{.severity = warning_if(totals.is_material(samples)),
                 .confidence = confidence_of(distortion),
                 .summary = summary_for(shown_as),
                 .evidence = {fmt::format("{} of the time is in the jumps to {}.", totals.share(samples),
                                          targets.empty() ? "library routines" : listed(targets)),
                              consequence},
                 .fixes = {flag_fix(), {"See each jump under its own name", {{Change::Kind::show_profile}}}},
                 .share = totals.fraction(samples)};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::time_in_libraries, id::profiling_overhead},
          .effect = Effect::misleading_rows,
          .triage = {.explains = {{Symptom::strange_rows, sometimes}},
                     .cause = "The time under _init or _fini is really spent jumping into shared libraries",
                     .test = {"Is the strange row _init or _fini?", "If so, this is it"},
                     .fix = flag_fix(),
                     .vetoed_by = {Trait::is_static}}};
}

}  // namespace fprofdoctor::checks::stub_time
