#include "base/shell.hpp"
#include "binary/image.hpp"
#include "binary/library_routines.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"
#include "host/execution.hpp"
#include "host/system.hpp"
#include "record/run_record.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::checks::gmon_overwritten {

namespace {

Fix prefix_fix(const Facts& facts) {
  const auto* here = facts.find<host::System>();
  const std::string launcher =
      sign_of(facts, Trait::starts_ranks) ? " (with Open MPI, also pass -x GMON_OUT_PREFIX to mpirun)" : "";
  return {fmt::format("Give each process its own file with GMON_OUT_PREFIX{}, and then {} {} gmon.out.*", launcher,
                      lacks_program(facts) ? "let gprof sum them: gprof" : "read them all: fprofdoctor profile",
                      shell_word(program_file(facts))),
          {set_variable("GMON_OUT_PREFIX",
                        here != nullptr ? (here->working_directory / "gmon.out").string() : "gmon.out")}};
}

Outcome judge_unwatched(const Facts& facts) {
  const Sign ranks = sign_of(facts, Trait::starts_ranks);
  const Sign several = ranks ? ranks : sign_of(facts, Trait::forks);
  const bool is_asked_about = complaint_of(facts, {Symptom::part_of_the_work}).has_value();
  if (yield_of(facts).written.value != Known::yes && !is_asked_about) return skipped("no profile was written");
  if (!several) {
    facts.need<binary::Image>();
    return facts.setup().run ? unknown("the run's processes could not be seen") : passed("this is not an MPI program");
  }
  const auto* profiles = facts.find<gprof::GmonFiles>();
  if (profiles != nullptr ? profiles->files.size() > 1 || profiles->files[0].name() != "gmon.out" ||
                                profiles->files[0].gmon.layout != gprof::Gmon::Layout::gnu
                          : sign_of(facts, Trait::sets_prefix).has_value())
    return passed("the processes have their own files");
  return shown_by(
      ranks && (profiles != nullptr || is_asked_about) ? *several : as_a_guess(*several),
      {.severity = Severity::warning,
       .confidence = Confidence::likely,
       .summary = ranks ? "This is an MPI program with a single gmon.out, which holds the work of one rank"
                        : "The program forks, and gmon.out holds the work of one process",
       .evidence =
           {"Every process writes to the same name, and the last to end wins. A run with one process is not affected."},
       .fixes = {prefix_fix(facts)}});
}

Outcome judge(const Facts& facts) {
  need_users_code(facts);
  const auto* run = facts.find<record::RunRecord>();
  if (run == nullptr || !run->trace.saw_events()) return judge_unwatched(facts);
  if (run->written.empty()) return skipped("the run wrote no profile");

  // In the order in which they ended, by folder.
  std::map<Path, std::vector<const record::Trace::Process*>> writers;
  for (const record::Trace::Process& process : run->trace.processes) {
    const auto is_own_file = [&](const Path& file) { return file.string().ends_with(fmt::format(".{}", process.id)); };
    const bool ended_normally = process.ending.ending == host::Execution::Ending::exited && process.replaced_by.empty();
    if (ended_normally && (!process.forked || process.wrote_profile) && std::ranges::none_of(run->written, is_own_file))
      writers[process.directory].push_back(&process);
  }
  for (auto& [folder, processes] : writers) {
    if (processes.size() < 2) continue;
    std::ranges::sort(processes, {}, &record::Trace::Process::ended);
    Strings losers;
    double lost = 0;
    for (const record::Trace::Process* process : std::span(processes).first(processes.size() - 1)) {
      losers.push_back(process->title());
      lost += process->ending.cpu_seconds();
    }
    return Finding{
        .severity = Severity::warning,
        .summary = fmt::format("{} processes wrote the same gmon.out, and it holds only the last one's work",
                               processes.size()),
        .evidence = Strings{fmt::format("The last to end was {}. It overwrote {}, with {:.2f} s of CPU time.",
                                        processes.back()->title(), listed(losers), lost)} +
                    rescued_files(*run),
        .fixes = {prefix_fix(facts)}};
  }
  return passed("no two processes wrote the same file");
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .triage = {
              .explains = {{Symptom::part_of_the_work, usual},
                           {Symptom::routines_missing, rare},
                           {Symptom::time_missing, rare},
                           {Symptom::wrong_calls, rare},
                           {Symptom::no_time, rare}},
              .cause = "Several processes write the same gmon.out, and it holds only the work of the last to end",
              .test = {"export GMON_OUT_PREFIX=gmon.out",
                       "Then run the program again. If it leaves several files, this is it"},
              .test_on = {{Platform::System::mingw, {"Do several processes run in one folder?", "If so, this is it"}}},
              .fix_for = prefix_fix,
              .needs = {Trait::starts_ranks, Trait::forks}}};
}

}  // namespace fprofdoctor::checks::gmon_overwritten
