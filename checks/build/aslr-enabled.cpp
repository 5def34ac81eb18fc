#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::aslr_enabled {

namespace {

Fix flag_fix() {
  return {"Link with -Wl,--disable-dynamicbase, and run again", {add_flag("-Wl,--disable-dynamicbase", Step::link)}};
}

Outcome judge_profile_alone(const Facts& facts) {
  for (const gprof::GmonFile& file : facts.need<gprof::GmonFiles>().files) {
    if (file.gmon.layout != gprof::Gmon::Layout::mingw || !gprof::looks_moved(file.gmon)) continue;
    return Finding{.confidence = Confidence::likely,
                   .summary = "Windows moved the program, so gprof cannot match its addresses",
                   .evidence = {fmt::format("{} covers {}, where Windows puts programs that it moves.", file.name(),
                                            range_text(file.gmon.range()))},
                   .fixes = {flag_fix(), repair_fix()}};
  }
  return skipped("no executable was given");
}

Outcome judge(const Facts& facts) {
  const auto* image = facts.find<binary::Image>();
  if (image == nullptr) return judge_profile_alone(facts);
  if (image->format != binary::Format::pe) return skipped("this is not a Windows program");
  if (facts.need<binary::Instrumentation>().linked == binary::Known::no)
    return skipped("the program was not linked with -pg");
  if (!image->dynamic_base || !image->movable) return passed("the program does not ask Windows to move it");

  Finding finding{
      .confidence = Confidence::likely,
      .summary = "Windows will move this program when it runs, and gprof's report will be empty",
      .evidence = {fmt::format(
                       "{} asks to be loaded at a random address (DYNAMIC_BASE, the default since binutils 2.36).",
                       image->name()),
                   "gmon.out then holds addresses that gprof cannot match."},
      .fixes = {flag_fix()},
      .reproduction = Changes{}};
  const auto* fits = facts.find<gprof::Fits>();
  if (fits == nullptr) return finding;
  if (const std::optional<std::size_t> moved = fits->first(gprof::Fit::Kind::shifted)) {
    const gprof::GmonFile& file = facts.need<gprof::GmonFiles>().files[*moved];
    finding.confidence = Confidence::proven;
    finding.summary = "Windows moved the program, so gprof cannot match its addresses";
    finding.evidence = {
        fmt::format("{:<17}{}", file.name() + " covers ", range_text(file.gmon.range())),
        fmt::format("{:<17}{}", "the code is at", range_text(fits->of_file[*moved].code)), finding.evidence[0],
        fmt::format("The file is {} zero bytes. That is normal, and not the fault.",
                    percent(static_cast<double>(file.gmon.null_bytes), static_cast<double>(file.gmon.size)))};
    if (!has_known_answer(facts)) finding.fixes.push_back(repair_fix());
  } else if (fits->first(gprof::Fit::Kind::exact)) {
    finding.severity = Severity::warning;
    finding.summary = "This run was not moved, but on Windows the next can be, and gprof's report is then empty";
    finding.evidence.emplace_back("Wine does not move programs; Windows does.");
  }
  return finding;
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = "Windows moves the program when it runs, so gprof cannot match its addresses",
          .fixes = {flag_fix(), repair_fix()}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::aslr_enabled
