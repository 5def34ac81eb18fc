#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::gmon_elsewhere {

namespace {

constexpr const char* by_prefix = "GMON_OUT_PREFIX gives it that name, followed by the number of the process.";
constexpr const char* by_folder = "The file goes to the folder that the program is in when it ends";

Fix naming_fix() { return {"Look in that folder, and name the file to gprof, after the program"}; }

/// For a file that was not found, where the run was not watched.
Outcome judge_by_signs(const Facts& facts) {
  if (const Sign prefix = sign_of(facts, Trait::sets_prefix)) {
    return shown_by(*prefix, {.severity = Severity::warning,
                              .summary = "The profile is written under another name, where gprof does not look",
                              .evidence = {by_prefix},
                              .fixes = {{"Name that file to gprof, after the program; or unset GMON_OUT_PREFIX"}}});
  }
  const Sign moved = sign_of(facts, Trait::changes_folder);
  if (!moved) return skipped("nothing shows where the program ends");
  Finding finding{.severity = Severity::warning,
                  .summary = "The profile is written to another folder, where gprof does not look",
                  .evidence = {fmt::format("{}.", by_folder)},
                  .fixes = {naming_fix()}};
  if (!platform_of(facts).is_windows())
    finding.fixes.push_back({"Give later runs an absolute prefix; the name then ends in the number of the process",
                             {paste({R"(export GMON_OUT_PREFIX="$PWD/gmon.out")"})}});
  return shown_by(*moved, finding);
}

Outcome judge(const Facts& facts) {
  if (complaint_of(facts, {Symptom::no_file})) return judge_by_signs(facts);
  const record::RunRecord& run = need_users_run(facts);
  if (run.written.empty()) return skipped("the run wrote no profile");
  const auto is_in_plain_sight = [](const Path& file) {
    return !file.has_parent_path() && file.string().starts_with("gmon.out");
  };
  const auto stray = std::ranges::find_if_not(run.written, is_in_plain_sight);
  if (stray == run.written.end()) return passed("the profile is in the working directory");

  const bool renamed = stray->filename() != "gmon.out";
  Finding finding{.severity = Severity::warning,
                  .summary = fmt::format("The profile was written to {}, where gprof does not look", stray->string()),
                  .evidence = {renamed ? by_prefix : fmt::format("{}, and this one changed folder.", by_folder),
                               "A gmon.out in the working directory is not this run's."}};
  Strings command{"gprof", program_file(facts)};
  for (std::size_t i = 0; i < std::min<std::size_t>(run.written.size(), 8); ++i)
    command.push_back(run.written[i].string());
  finding.fixes.push_back({"Name the file to gprof", {run_command(command)}});
  if (facts.need<binary::Image>().format == binary::Format::elf) {
    finding.fixes.push_back({"Give later runs an absolute prefix",
                             {set_variable("GMON_OUT_PREFIX", (run.directory / "gmon.out").string())}});
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .triage = {
          .explains = {{Symptom::no_file, common}},
          .cause = "gmon.out is in another folder: it goes to the working directory that the program has when it ends",
          .test = {"find . ~ -name 'gmon.out*' -mmin -60", "If it lists a file after a run, this is it"},
          .test_on = {{Platform::System::mingw,
                       {"where.exe /r . gmon.out",
                        "Run it at the top of the project. If it lists a file, this is it"}}},
          .fix = naming_fix(),
          .favoured_by = {Trait::started_elsewhere, Trait::changes_folder},
          .vetoed_by = {Trait::works_elsewhere}}};
}

}  // namespace fprofdoctor::checks::gmon_elsewhere
