#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::gmon_elsewhere {

namespace {

Outcome judge(const Facts& facts) {
  const record::RunRecord& run = need_users_run(facts);
  if (run.written.empty()) return skipped("the run wrote no profile");
  const auto is_in_plain_sight = [](const Path& file) {
    return !file.has_parent_path() && file.string().starts_with("gmon.out");
  };
  const auto stray = std::ranges::find_if_not(run.written, is_in_plain_sight);
  if (stray == run.written.end()) return passed("the profile is in the working directory");

  const bool renamed = stray->filename() != "gmon.out";
  Finding finding{
      .severity = Severity::warning,
      .summary = fmt::format("The profile was written to {}, where gprof does not look", stray->string()),
      .evidence = {
          renamed ? "GMON_OUT_PREFIX gives it that name, followed by the number of the process."
                  : "The file goes to the folder that the program is in when it ends, and this one changed folder.",
          "A gmon.out in the working directory is not this run's."}};
  Strings command{"gprof", facts.setup().executable.empty() ? "app" : facts.setup().executable.string()};
  for (std::size_t i = 0; i < std::min<std::size_t>(run.written.size(), 8); ++i)
    command.push_back(run.written[i].string());
  finding.fixes.push_back({"Name the file to gprof", {run_command(command)}});
  if (facts.need<binary::Image>().format == binary::Format::elf) {
    finding.fixes.push_back({"Give later runs an absolute prefix",
                             {set_variable("GMON_OUT_PREFIX", (run.directory / "gmon.out").string())}});
  }
  return finding;
}

Finding from_text(const Facts& /*facts*/) {
  return {.severity = Severity::warning,
          .summary = "The profile is written to another folder, or under another name",
          .fixes = {{"Look in the folder in which the program ends, and at GMON_OUT_PREFIX"}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::gmon_elsewhere
