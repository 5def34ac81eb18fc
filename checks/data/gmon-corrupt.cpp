#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::gmon_corrupt {

namespace {

Fix room_fix() { return {"Make sure that the disk and your quota have room, and run the program again"}; }

Outcome judge(const Facts& facts) {
  const Sign refusal = message_of(facts, MessageKind::damaged_profile);
  const Sign damaged = refusal ? refusal : sign_of(facts, Trait::wrote_empty_file);
  if (damaged && facts.find<gprof::GmonFiles>() == nullptr)
    return shown_by(*damaged, {.summary = "gmon.out is damaged",
                               .fixes = {room_fix(), {"If it was copied, copy it again as a binary file"}}});
  const auto& profiles = facts.need<gprof::GmonFiles>();
  const gprof::GmonFile* first = profiles.first_damaged();
  if (first == nullptr || !first->gmon.damage) return passed("every record is whole");
  const gprof::Damage& damage = *first->gmon.damage;
  Finding finding{.summary = fmt::format("{} {}", first->name(), damage.what)};
  for (const gprof::GmonFile& file : profiles.files) {
    if (!file.gmon.damage || finding.evidence.size() == 5) continue;
    finding.evidence.push_back(fmt::format("{} has {}, and the damage is at byte {}. Lost: {}.", file.name(),
                                           counted(file.gmon.size, "byte"), file.gmon.damage->offset,
                                           file.gmon.damage->lost));
  }
  if (damage.kind == gprof::Damage::Kind::zeros || damage.kind == gprof::Damage::Kind::mangled)
    finding.evidence.emplace_back("Do not give it to gprof, which can ask for gigabytes of memory on such a file.");
  finding.fixes = {
      damage.kind == gprof::Damage::Kind::mangled
          ? Fix{"Copy the original again as a binary file, for example in a zip archive, or run the program again"}
          : room_fix()};
  if (profiles.samples() > 0 && facts.find<gprof::Fits>() != nullptr &&
      !facts.need<gprof::Fits>().first(gprof::Fit::Kind::foreign)) {
    finding.fixes.push_back({"Keep the part that is whole", repair_fix().changes});
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .qualifies_profile = true,
          .triage = {.explains = {{Symptom::tool_error, sometimes}, {Symptom::empty_report, rare}},
                     .cause = "gmon.out was cut short, or damaged when it was copied",
                     .test = {"gprof -i {app} gmon.out",
                              "If it prints an error in place of the numbers of records, this is it"},
                     .fix = room_fix()}};
}

}  // namespace fprofdoctor::checks::gmon_corrupt
