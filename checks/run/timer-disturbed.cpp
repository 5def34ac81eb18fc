#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"
#include "record/run_record.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::checks::timer_disturbed {

namespace {

Fix restart_fix(const Facts& facts, std::string_view when) {
  const std::string summary = fmt::format("Start the profiling again {}", when);
  const Language language = facts.need<binary::Naming>().language;
  if (language == Language::fortran) {
    return {summary,
            {paste({"interface", "  subroutine moncontrol(on) bind(C)", "    integer, value :: on", "  end subroutine",
                    "end interface", "! ...", "call moncontrol(1)"})}};
  }
  return {summary,
          {paste({language == Language::cxx ? "extern \"C\" void moncontrol(int);" : "extern void moncontrol(int);",
                  "/* ... */", "moncontrol(1);"})}};
}

std::optional<Finding> examine(const Facts& facts, const record::RunRecord& run,
                               const record::Trace::Process& process) {
  const double cpu = process.ending.cpu_seconds();
  const double ticks_due = 100 * cpu;
  const auto ticks = static_cast<double>(process.ticks);
  const auto* profiles = facts.find<gprof::GmonFiles>();
  if (profiles != nullptr && profiles->first_damaged() != nullptr) profiles = nullptr;
  const std::uint64_t samples = profiles != nullptr ? profiles->samples() : 0;
  Finding finding{
      .severity = samples > 0 ? Severity::warning : Severity::error,
      .evidence = {fmt::format(
          "It computed for {:.2f} s, which should give about {:.0f} ticks of the profiling timer (SIGPROF).", cpu,
          ticks_due)}};
  if (run.trace.traced())
    finding.evidence.push_back(fmt::format("{} arrived, and gmon.out holds {}.", process.ticks, samples));
  const Fix leave_alone{"Leave SIGPROF and the timer ITIMER_PROF to the profiler, in your code and in its libraries"};
  const auto verdict = [&](std::string summary, std::vector<Fix> fixes) {
    finding.summary = std::move(summary);
    finding.fixes = std::move(fixes);
    finding.evidence += saved_run(facts);
    return finding;
  };
  if (process.ending.reason == "SIGPROF" && process.replaced_by.empty())
    return verdict("The profiling timer killed the program, which had reset its handler", {leave_alone});
  if (process.ignored_timer)
    return verdict("The program ignores the profiling timer's signal, so its time is not recorded",
                   {leave_alone, restart_fix(facts, "after that")});
  if (process.blocked_timer && (run.trace.traced() ? ticks : static_cast<double>(samples)) < 0.6 * ticks_due) {
    return verdict("The profiling timer's signal is blocked, so the time is not recorded",
                   {{"Take SIGPROF out of the blocked signals (sigdelset), in the program or in what starts it"}});
  }
  if (!run.trace.traced() || cpu < 0.15) return std::nullopt;
  if (process.forked) {
    if (ticks > 0 || !process.has_prefix || profiles == nullptr || profiles->files.size() < 2) return std::nullopt;
    return verdict("A forked child is not sampled: the timer does not survive a fork",
                   {restart_fix(facts, "in the child")});
  }
  // Ticks that merge, among threads or in long system calls, are the concern of ticks-lost.
  const bool too_few =
      ticks < 35 * process.ending.user_seconds - 2 && process.sampled_threads < 2 && !calls_moncontrol(facts);
  if (ticks > 2.5 * ticks_due + 10 || too_few) {
    return verdict(ticks < 0.05 * ticks_due ? "The profiling timer was turned off"
                                            : "The profiling timer's rate was changed, so gprof's seconds are wrong",
                   {leave_alone});
  }
  const std::uint64_t in_program = process.ticks_in_program;
  if (run.trace.processes.size() == 1 && profiles != nullptr && in_program >= 10 && in_program < 60000 &&
      2 * profiles->samples() < in_program) {
    return verdict("Something else took the profiling timer's signal, so its ticks are not recorded",
                   {leave_alone, restart_fix(facts, "after that")});
  }
  return std::nullopt;
}

Outcome judge(const Facts& facts) {
  const record::RunRecord& run = need_users_run(facts);
  if (facts.need<binary::Image>().format == binary::Format::pe)
    return skipped("Windows programs are sampled by a thread, not by a signal");
  for (const record::Trace::Process& process : run.trace.processes) {
    if (std::optional<Finding> finding = examine(facts, run, process)) return *finding;
  }
  need_trace(facts);
  return passed("the timer's ticks match the CPU time");
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = "The profiling timer is disturbed",
          .fixes = {{"Leave SIGPROF to the profiler. Before an exec, call _mcleanup(): the timer survives it, and "
                     "kills the new program"}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::timer_disturbed
