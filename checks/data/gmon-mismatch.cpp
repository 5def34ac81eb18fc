#include "base/file_times.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/neighbours.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::gmon_mismatch {

namespace {

/// Where the files cannot be compared.
Sign sign_of_mismatch(const Facts& facts) {
  if (const Sign refusal = message_of(facts, MessageKind::foreign_profile)) return refusal;
  if (const Sign changed = sign_of(facts, Trait::changed_since_run);
      changed && !complaint_of(facts, {Symptom::no_file}))
    return changed;
  const PrintedTable table = timed_table(facts).value_or(PrintedTable());
  const gprof::FlatRow* row = row_with_time(table.flat, {"etext", "data_start"});
  if (row == nullptr) return std::nullopt;
  return Source{Confidence::likely, {row->name + " has time, and it is not code: it marks the end of the program."}};
}

Outcome judge(const Facts& facts) {
  if (facts.find<gprof::GmonFiles>() == nullptr) {
    const Sign mismatch = sign_of_mismatch(facts);
    if (!mismatch) return skipped("only the files can show it");
    return shown_by(*mismatch, {.summary = "gmon.out was written by another program, or by another build",
                                .fixes = {run_again_fix()}});
  }
  const auto& fits = facts.need<gprof::Fits>();
  const std::optional<std::size_t> foreign = fits.first(gprof::Fit::Kind::foreign);
  if (!foreign) return fits.any_usable() ? passed("the profile fits the program") : skipped("the profile is damaged");

  const auto& image = facts.need<binary::Image>();
  const auto& files = facts.need<gprof::GmonFiles>().files;
  const gprof::GmonFile& file = files[*foreign];
  Finding finding{
      .summary = fmt::format("{} was written by another program, or by another build of {}", file.name(), image.name()),
      .evidence = fits.of_file[*foreign].objections};
  if (is_newer(image.modified, file.modified))
    finding.evidence.push_back(
        fmt::format("{} is {} newer than the profile.", image.name(), duration_text(image.modified - file.modified)));
  const auto strangers =
      static_cast<std::size_t>(std::ranges::count(fits.of_file, gprof::Fit::Kind::foreign, &gprof::Fit::kind));
  if (files.size() > 1)
    finding.evidence.push_back(fmt::format("Of the {} files, {} not fit.", files.size(),
                                           strangers == 1 ? "this one does" : with_commas(strangers) + " do"));
  finding.evidence.emplace_back(
      "gprof does not check this. It prints a report that looks plausible and means nothing.");
  const std::optional<Path>& writer = facts.need<Neighbours>().writer;
  if (strangers < files.size()) {
    finding.fixes.push_back({"Leave out the files that do not fit"});
  } else if (writer) {
    finding.fixes.push_back(
        {fmt::format("Read it with {}, which it fits", writer->string()), {use_executable(*writer)}});
  }
  finding.fixes.push_back(run_again_fix());
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::gmon_from_library, id::pg_missing, id::pg_missing_at_link},
          .effect = Effect::foreign_profile,
          .triage = {.explains = {{Symptom::tool_error, sometimes},
                                  {Symptom::empty_report, sometimes},
                                  {Symptom::wrong_names, common},
                                  {Symptom::wrong_calls, rare},
                                  {Symptom::wrong_callers, rare},
                                  {Symptom::strange_rows, rare}},
                     .cause = "gmon.out was written by another program, or by an earlier build",
                     .test = {"ls -l {app} gmon.out", "If the program is newer than gmon.out, this is it"},
                     .test_on = {{Platform::System::mingw,
                                  {"Did you build again after the run that wrote gmon.out?", "If so, this is it"}}},
                     .fix = run_again_fix(),
                     .favoured_by = {Trait::changed_since_run}}};
}

}  // namespace fprofdoctor::checks::gmon_mismatch
