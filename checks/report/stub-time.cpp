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

Outcome judge(const Facts& facts) {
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
  return Finding{
      .severity = warning_if(totals.is_material(samples)),
      .confidence = confidence_of(distortion),
      .summary = fmt::format("{} is really spent jumping into shared libraries",
                             shown_as.empty() ? "Time that gprof shows nowhere" : "The time under " + shown_as),
      .evidence = {fmt::format("{} of the time is in the jumps to {}.", totals.share(samples),
                               targets.empty() ? "library routines" : listed(targets)),
                   "So those routines are called very often. The time inside them is not in the profile at all."},
      .fixes = {flag_fix(), {"See each jump under its own name", {{Change::Kind::show_profile}}}},
      .share = totals.fraction(samples)};
}

Finding from_text(const Facts& /*facts*/) {
  return {.severity = Severity::warning,
          .summary = "The time under _init or _fini is really spent jumping into shared libraries",
          .fixes = {flag_fix()}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::time_in_libraries, id::profiling_overhead},
          .from_text = from_text,
          .effect = Effect::misleading_rows};
}

}  // namespace fprofdoctor::checks::stub_time
