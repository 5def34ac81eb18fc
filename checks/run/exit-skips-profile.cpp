#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "host/execution.hpp"
#include "record/run_record.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::checks::exit_skips_profile {

namespace {

Fix write_first(Language language, std::string_view before) {
  const std::string summary = fmt::format("Write the profile yourself, just before {}", before);
  if (language == Language::fortran) {
    return {summary,
            {paste({"interface", "  subroutine write_profile() bind(C, name='_mcleanup')", "  end subroutine",
                    "end interface", "! ...", "call write_profile()"})}};
  }
  const char* linkage = language == Language::cxx ? "extern \"C\"" : "extern";
  return {summary, {paste({fmt::format("{} void _mcleanup(void);", linkage), "/* ... */", "_mcleanup();"})}};
}

Fix stop_on_signal(Language language, int signal, const std::string& name) {
  const std::string summary = fmt::format("Let it run to its end, or make {} end it in the normal way", name);
  if (language != Language::fortran) {
    return {summary,
            {paste({"#include <signal.h>", "#include <stdlib.h>",
                    "static void end_normally(int number) { exit(128 + number); }", "/* at the start of main: */",
                    fmt::format("signal({}, end_normally);", name)})}};
  }
  return {summary,
          {paste({"subroutine end_normally()", "  stop 1", "end subroutine", "! in the main program:",
                  "external end_normally", fmt::format("call signal({}, end_normally)", signal)})}};
}

Finding explain(const Facts& facts, const record::RunRecord& run, const record::Trace::Process& process) {
  const auto& image = facts.need<binary::Image>();
  const Language language = facts.need<binary::Naming>().language;
  const host::Execution& ending = process.ending;
  const std::string who =
      run.trace.processes.size() > 1 ? upper(process.title().substr(0, 1)) + process.title().substr(1) : "The program";
  Finding finding{
      .evidence =
          Strings{"gmon.out is written last of all, and only when the program returns, calls exit, or reaches STOP."} +
          first_lines(run.execution.errors, 2) + saved_run(facts)};
  if (!process.replaced_by.empty()) {
    finding.summary =
        fmt::format("{} replaced itself with {} (exec), which skips the profile", who, base_name(process.replaced_by));
    finding.fixes = {write_first(language, "the exec; that also stops the timer, which would kill the new program")};
  } else if (contains(lower(run.execution.errors), "mpi_abort")) {
    finding.summary = "MPI_Abort ended the job, which skips the profile";
    finding.fixes = {write_first(language, "MPI_Abort"), stop_on_signal(language, 15, "SIGTERM")};
  } else if (run.execution.ending == host::Execution::Ending::timed_out) {
    finding.summary = "The program was stopped at --timeout (SIGTERM), which skips the profile";
    finding.fixes = {stop_on_signal(language, 15, "SIGTERM")};
  } else if (ending.ending == host::Execution::Ending::signalled) {
    const bool aborted = ending.reason == "SIGABRT";
    finding.summary =
        fmt::format("{} {}, which skips the profile", who, aborted ? "called abort (SIGABRT)" : ending.how_it_ended());
    const bool can_be_caught = is_one_of(
        ending.reason, {"SIGTERM", "SIGINT", "SIGHUP", "SIGXCPU", "SIGALRM", "SIGPIPE", "SIGUSR1", "SIGUSR2"});
    finding.fixes = {can_be_caught ? stop_on_signal(language, ending.code, ending.reason)
                                   : Fix{"Mend what ends it, or profile a shorter run that finishes"}};
    if (aborted) finding.fixes.insert(finding.fixes.begin(), write_first(language, "the abort"));
  } else {
    Strings suspects;
    for (const char* name : {"_exit", "_Exit", "quick_exit", "ExitProcess", "TerminateProcess", "abort", "execv",
                             "execl", "execvp", "execlp", "execve"}) {
      const bool ruled_out = run.trace.traced() && starts_with_any(name, {"exec", "abort"});
      if (image.import(name) != nullptr && !ruled_out) suspects.emplace_back(name);
    }
    finding.confidence = run.trace.traced() && !suspects.empty() ? Confidence::proven : Confidence::likely;
    finding.summary = fmt::format("{} {} by a way that skips the profile, such as _exit", who, ending.how_it_ended());
    if (!suspects.empty()) finding.evidence.push_back(fmt::format("It has calls to {}.", listed(suspects)));
    if (!run.name_if_astray.empty()) {
      finding.evidence.push_back(
          fmt::format("Or it changed to a folder that was not searched, and left {}* there.", run.name_if_astray));
    }
    finding.fixes = {write_first(language, "that call; or call exit in its place")};
  }
  return finding;
}

Outcome judge(const Facts& facts) {
  const record::RunRecord& run = need_users_run(facts);
  const auto ended_abruptly = [](const record::Trace::Process& process) {
    return !process.forked && process.ending.ending == host::Execution::Ending::signalled;
  };
  const auto& processes = run.trace.processes;
  const auto abrupt = run.trace.traced() ? std::ranges::find_if(processes, ended_abruptly) : processes.end();
  const auto starts = static_cast<std::size_t>(std::ranges::count(processes, false, &record::Trace::Process::forked));
  if (!run.written.empty() && (abrupt == processes.end() || run.written.size() >= starts))
    return passed("the program wrote its profile");
  if (abrupt != processes.end()) return explain(facts, run, *abrupt);

  const record::Trace::Process whole{.ending = run.execution};
  const record::Trace::Process& first = run.trace.traced() ? processes[0] : whole;
  const bool ended_normally = first.replaced_by.empty() && first.ending.ending == host::Execution::Ending::exited;
  if (ended_normally &&
      (run.blocked_by || contains_any(run.execution.errors, {"_mcleanup:", "mcount:", "monstartup:", "gmon.out:"})))
    return passed("the program tried to write its profile");
  // The failure may be the runner's, and a program that was not traced may have written its file anywhere.
  if (ended_normally && !run.trace.traced() && !facts.setup().runner.empty() && !first.ending.succeeded())
    return unknown("the runner " + first.ending.how_it_ended());
  return explain(facts, run, first);
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = "The program ends in a way that skips the profile",
          .fixes = {{"Let it reach its end: a crash, a signal, abort and _exit all skip gmon.out"}}};
}

}  // namespace

Rule rule() {
  return {.judge = judge, .causes = {id::runtime_library_mismatch, id::timer_disturbed}, .from_text = from_text};
}

}  // namespace fprofdoctor::checks::exit_skips_profile
