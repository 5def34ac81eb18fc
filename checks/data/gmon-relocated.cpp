#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::gmon_relocated {

namespace {

Fix flag_fix() { return {"Link with -no-pie", {add_flag("-no-pie", Step::link)}}; }

constexpr const char* old_glibc = "glibc before 2.27 records a position-independent program like this.";

Outcome judge_without_program(const Facts& facts) {
  const Sign early_pie = platform_of(facts).moves_gmon_addresses;
  if (early_pie && complaint_of(facts, {Symptom::empty_report, Symptom::no_time}) && yield_of(facts).calls == 0) {
    if (flag_where(facts, Step::link, [](std::string_view flag) { return is_one_of(flag, {"-no-pie", "-static"}); }))
      return passed("the program is linked to stay in place");
    return shown_by(*early_pie, {.summary = "gmon.out holds the addresses of a program that was moved when it ran",
                                 .evidence = {old_glibc},
                                 .fixes = {flag_fix(), repair_fix()}});
  }
  for (const gprof::GmonFile& file : facts.need<gprof::GmonFiles>().files) {
    if (!gprof::looks_moved(file.gmon)) continue;
    return Finding{
        .confidence = Confidence::likely,
        .summary = fmt::format("{} holds the addresses of a program that was moved when it ran", file.name()),
        .evidence = {fmt::format("It covers {}, where no linker puts a program. Name the program too, to be sure.",
                                 range_text(file.gmon.range()))},
        .fixes = {repair_fix()}};
  }
  return skipped("no executable was given");
}

Outcome judge(const Facts& facts) {
  if (facts.find<binary::Image>() == nullptr) return judge_without_program(facts);
  const auto& fits = facts.need<gprof::Fits>();
  const std::optional<std::size_t> moved = fits.first(gprof::Fit::Kind::shifted);
  if (!moved)
    return fits.first(gprof::Fit::Kind::exact) ? passed("the addresses are the program's own")
                                               : skipped("the profile does not fit the program");

  const gprof::Fit& fit = fits.of_file[*moved];
  Finding finding{
      .confidence = fit.arcs_tested > 0 ? Confidence::proven : Confidence::likely,
      .summary = fmt::format("Every address in {} is off by {:#x}", facts.need<gprof::GmonFiles>().files[*moved].name(),
                             static_cast<std::int64_t>(fit.shift)),
      .evidence = {fmt::format("With that shift undone, its range and its {} fit the program exactly.",
                               counted(fit.arcs_tested, "call record"))}};
  if (!has_known_answer(facts)) finding.fixes.push_back(repair_fix());
  if (facts.need<binary::Image>().format == binary::Format::elf) {
    finding.evidence.emplace_back(old_glibc);
    finding.fixes.push_back(flag_fix());
  } else if (!facts.need<binary::Image>().dynamic_base) {
    finding.evidence.emplace_back(
        "The program does not ask to be moved, so its address was taken, or Windows is set to move every program.");
    finding.fixes.push_back({"Link so that it cannot be moved", {add_flag("-Wl,--disable-reloc-section", Step::link)}});
  } else if (has_known_answer(facts)) {
    finding.fixes.push_back(repair_fix());
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .causes = {id::aslr_enabled},
      .effect = Effect::misleading_rows,
      .triage = {
          .explains = {{Symptom::empty_report, common}, {Symptom::no_time, rare}, {Symptom::vague, rare}},
          .cause = "The program was moved when it ran, and a glibc before 2.27 wrote the moved addresses to gmon.out",
          .test = {"ldd --version", "If the version is below 2.27, and the link had no -no-pie, this is it"},
          .fix = flag_fix(),
          .only_on = {Platform::System::gnu_linux},
          .vetoed_by = {Trait::stays_in_place, Trait::has_calls}}};
}

}  // namespace fprofdoctor::checks::gmon_relocated
