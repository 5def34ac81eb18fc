#include "binary/image.hpp"
#include "checks/rule.hpp"

namespace fprofdoctor::checks::wrapper_script {

namespace {

Outcome judge(const Facts& facts) {
  const auto& image = facts.need<binary::Image>();
  const Path& script = facts.setup().launcher;
  if (script.empty()) return passed("the file is the program itself");
  // With --run, starting the script is what the user means.
  return Finding{
      .severity = facts.setup().run ? Severity::note : Severity::error,
      .summary = fmt::format("{} is a script that starts the program, and a profiler needs the program itself",
                             script.string()),
      .evidence = {fmt::format("It starts {}, which the other checks have examined.", image.path.string()),
                   "Given the script, gprof says \"not in executable format\"."},
      .fixes = {
          {"Run the script as usual, and give the profiler " + image.path.string(), {use_executable(image.path)}}}};
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = "The file that gprof was given may be a script that starts the program",
          .fixes = {{"Give gprof the program itself; libtool keeps it in .libs",
                     {run_command({"gprof", ".libs/app", "gmon.out"})}}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::wrapper_script
