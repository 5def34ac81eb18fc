#include "checks/rule.hpp"
#include "host/system.hpp"

namespace fprofdoctor::checks::system_working_directory {

namespace {

Outcome judge(const Facts& facts) {
  const auto& system = facts.need<host::System>();
  if (system.kind != host::System::Kind::windows) return skipped("this is not Windows");
  const std::string here = lower(system.working_directory.generic_string()) + "/";
  const std::string windows = lower(system.windows_folder.generic_string());
  if (here != windows + "/system32/" && here != windows + "/syswow64/" && here != windows + "/")
    return passed("the working directory is not a system folder");
  return Finding{
      .severity = Severity::note,
      .summary = fmt::format("The working directory is {}, as \"Run as administrator\" makes it",
                             system.working_directory.string()),
      .evidence = {"A program started from here writes gmon.out here, and a batch file does not find its sources.",
                   "Profiling needs no administrator."},
      .fixes = {
          {"Start it normally, or put cd /d \"%~dp0\" at the top of your batch file", {paste({"cd /d \"%~dp0\""})}}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true}; }

}  // namespace fprofdoctor::checks::system_working_directory
