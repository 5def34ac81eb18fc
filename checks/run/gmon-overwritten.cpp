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

std::vector<Fix> fixes(const Facts& facts) {
  const Path here = facts.need<host::System>().working_directory;
  const std::string launcher =
      binary::uses_mpi(facts.need<binary::Image>()) ? " (with Open MPI, also pass -x GMON_OUT_PREFIX to mpirun)" : "";
  return {{"Give each process its own file with GMON_OUT_PREFIX" + launcher +
               ", and then read them all: fprofdoctor profile app gmon.out.*",
           {set_variable("GMON_OUT_PREFIX", (here / "gmon.out").string())}}};
}

Outcome judge_from_files(const Facts& facts) {
  const auto& files = facts.need<gprof::GmonFiles>().files;
  if (!binary::uses_mpi(facts.need<binary::Image>()))
    return facts.setup().run ? unknown("the run's processes could not be seen") : passed("this is not an MPI program");
  if (files.size() > 1 || files[0].name() != "gmon.out" || files[0].gmon.layout != gprof::Gmon::Layout::gnu)
    return passed("the ranks have their own files");
  return Finding{
      .severity = Severity::warning,
      .confidence = Confidence::likely,
      .summary = "This is an MPI program with a single gmon.out, which holds the work of one rank",
      .evidence =
          {"Every rank writes to the same name, and the last to end wins. A run with one rank is not affected."},
      .fixes = fixes(facts)};
}

Outcome judge(const Facts& facts) {
  need_users_code(facts);
  const auto* run = facts.find<record::RunRecord>();
  if (run == nullptr || !run->trace.traced()) return judge_from_files(facts);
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
        .fixes = fixes(facts)};
  }
  return passed("no two processes wrote the same file");
}

}  // namespace

Rule rule() { return {.judge = judge}; }

}  // namespace fprofdoctor::checks::gmon_overwritten
