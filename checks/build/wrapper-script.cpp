#include "binary/image.hpp"
#include "checks/rule.hpp"

namespace fprofdoctor::checks::wrapper_script {

namespace {

std::string summary_for(const Path& script) {
  return fmt::format("{} is a script that starts the program, and a profiler needs the program itself",
                     script.string());
}

Outcome judge(const Facts& facts) {
  const auto refusals = messages_of(facts, MessageKind::unreadable_program);
  if (const Sign is_script = sign_of(facts, Trait::is_script); is_script && !refusals.empty()) {
    const Path given = refusals[0].value.subject.empty() ? "app" : refusals[0].value.subject;
    return shown_by(
        refusals[0].source + *is_script,
        {.summary = summary_for(given),
         .fixes = {{"Give gprof the program that it starts; libtool keeps it in .libs",
                    {run_command({"gprof", (given.parent_path() / ".libs" / given.filename()).generic_string(),
                                  "gmon.out"})}}}});
  }
  const auto& image = facts.need<binary::Image>();
  const Path& script = facts.setup().launcher;
  if (script.empty()) return passed("the file is the program itself");
  // With --run, starting the script is what the user means.
  return Finding{.severity = facts.setup().run ? Severity::note : Severity::error,
                 .summary = summary_for(script),
                 .evidence = {fmt::format("It starts {}, which the other checks have examined.", image.path.string()),
                              "Given the script, gprof says \"not in executable format\"."},
                 .fixes = {{"Run the script as usual, and give the profiler " + image.path.string(),
                            {use_executable(image.path)}}}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .triage = {.explains = {{Symptom::tool_error, sometimes}, {Symptom::no_names, rare}},
                     .cause = "The file that the profiler was given is a script that starts the program",
                     .test = {"file {app}", "If it says \"script\" or \"text\", this is it"},
                     .test_on = {{Platform::System::mingw,
                                  {"Is that file a script, as libtool makes them?", "If so, this is it"}}},
                     .fix = Fix{"Give the profiler the program that it starts; libtool keeps it in .libs"},
                     .favoured_by = {Trait::is_script}}};
}

}  // namespace fprofdoctor::checks::wrapper_script
