#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/tools.hpp"
#include "gprof/gmon/gmon.hpp"
#include "gprof/model/distortion.hpp"
#include "gprof/real_run.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::checks::gprof_unusable {

namespace {

Outcome judge(const Facts& facts) {
  const auto& gprof = facts.need<toolchain::Gprof>();
  // Only good data can put the blame on its reader.
  facts.need<gprof::PredictedDistortion>();
  const auto& run = facts.need<gprof::GprofRun>();
  const std::optional<std::string>& failure = facts.need<gprof::GprofFailure>().what;
  if (!failure) return passed(gprof.name() + " reads the data");

  const auto& profiles = facts.need<gprof::GmonFiles>();
  Finding finding{
      .summary = fmt::format("The data is good, and {} cannot report it", gprof.name()),
      .evidence = Strings{fmt::format("The profile fits the program, and holds {} and {}.",
                                      counted(profiles.samples(), "sample"), counted(profiles.arcs(), "call arc")),
                          fmt::format("{} {}.", gprof.path.string(), *failure)} +
                  first_lines(run.execution.errors, 2)};
  const auto& others = facts.need<OtherGprofs>();
  if (!others.working.empty()) {
    finding.evidence.push_back(fmt::format("{} reads the same files correctly.", others.working[0].path.string()));
    finding.fixes.push_back({"Use " + others.working[0].command[0], {use_gprof(others.working[0].command)}});
  } else {
    if (!others.failing.empty())
      finding.evidence.push_back(
          fmt::format("Tried {} on PATH, with no success.", counted(others.failing.size(), "other gprof")));
    finding.fixes.push_back({fmt::format("Install the binutils for this program's target ({})",
                                         facts.need<binary::Image>().description())});
  }
  finding.fixes.push_back(profile_fix());
  return finding;
}

Finding from_text(const Facts& /*facts*/) {
  return {
      .summary = "gprof cannot read the program",
      .fixes = {
          {"Give gprof the program first and gmon.out second, and use the gprof that belongs to the program's target"},
          profile_fix()}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text, .effect = Effect::misleading_rows}; }

}  // namespace fprofdoctor::checks::gprof_unusable
