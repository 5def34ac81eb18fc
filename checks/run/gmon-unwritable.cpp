#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "host/obstacle.hpp"
#include "host/tracer.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::gmon_unwritable {

namespace {

Fix folder_fix() { return {"Remove what is in the way, or run the program in a folder that you can write to"}; }

Outcome judge(const Facts& facts) {
  const record::RunRecord& run = need_users_run(facts);
  if (!run.written.empty()) return passed("the profile was written");
  Strings complaints = first_lines(run.execution.errors, 12);
  std::erase_if(complaints, [](const std::string& line) { return !contains(line, "gmon.out: "); });
  if (complaints.empty() && !run.blocked_by) return passed("nothing is in the way of gmon.out");

  const Path folder = run.trace.processes.empty() ? run.directory : run.trace.processes[0].directory;
  Finding finding{
      .confidence = complaints.empty() && run.rescued.empty() ? Confidence::likely : Confidence::proven,
      .summary = fmt::format("gmon.out cannot be written{}", run.blocked_by ? ": " + text_of(*run.blocked_by) : ""),
      .evidence =
          Strings{fmt::format("The program ends in {}. Its exit status does not show the failure.", folder.string())} +
          complaints + rescued_files(run),
      .fixes = {folder_fix()}};
  if (facts.need<binary::Image>().format == binary::Format::elf)
    finding.fixes.push_back(
        {"Send the profile to another folder", {paste({"export GMON_OUT_PREFIX=\"$HOME/gmon.out\""})}});
  return finding;
}

Finding from_text(const Facts& /*facts*/) { return {.summary = "gmon.out cannot be written", .fixes = {folder_fix()}}; }

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::gmon_unwritable
