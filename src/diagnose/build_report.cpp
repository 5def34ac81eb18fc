#include "diagnose/build_report.hpp"

#include <algorithm>
#include <map>

#include "base/shell.hpp"
#include "binary/code.hpp"
#include "binary/library_routines.hpp"
#include "binary/read_image.hpp"
#include "diagnose/judge.hpp"
#include "facts/questions.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/scratch.hpp"
#include "project/build_system.hpp"

namespace fprofdoctor::diagnose {

namespace {

std::vector<checks::Check> checks_named(const std::vector<CheckId>& ids) {
  std::vector<checks::Check> chosen = checks::all_checks();
  std::erase_if(chosen, [&](const checks::Check& check) { return std::ranges::find(ids, check.id) == ids.end(); });
  return chosen;
}

const std::vector<CheckId> escapes{id::pg_missing, id::pg_missing_at_link, id::pg_missing_at_compile, id::pg_partial,
                                   id::symbols_stripped};

/// The usual fixes are edits to the user's own build, which is not what was built here.
Fix fix_for_build(const Finding& finding, const ProjectBuild& build) {
  if (finding.id != id::unoptimized_build) {
    return {"Record the run, which needs neither -pg nor a static library; see the next step"};
  }
  const std::string_view arguments = project::build_system_named(build.project.system).release_arguments;
  const std::string option =
      arguments.empty() ? "--flags=-O2" : "--build-args=" + shell_word(arguments, host::host_shell);
  return {"For the optimised build, add " + option};
}

Judgement judge_program(const Path& program, bool for_gprof, toolchain::Context& context) {
  const Investigation facts({.executable = program}, context);
  std::vector<CheckId> ids = for_gprof ? escapes : std::vector{id::symbols_stripped};
  ids.insert(ids.end(), {id::unoptimized_build, id::debug_info_missing});
  Judgement judgement = judge(facts, checks_named(ids));
  const Strings shared = for_gprof ? own_libraries(facts) : Strings();
  if (shared.empty()) return judgement;
  Finding finding{.severity = Severity::warning,
                  .summary = fmt::format("{} stayed shared, so gprof will not see the time there", listed(shared)),
                  .evidence = {fmt::format("{} loads it when it starts.", program.filename().string())}};
  finding.id = id::time_in_libraries;
  judgement.results.push_back({finding.id, Status::failed, finding.summary});
  judgement.findings.push_back(std::move(finding));
  return judgement;
}

/// One finding stands for all the programs that have it.
void add_programs(Report& report, const ProjectBuild& build, bool for_gprof, toolchain::Context& context) {
  std::map<CheckId, Strings> affected;
  for (const Path& program : build.programs) {
    const Judgement judgement = judge_program(program, for_gprof, context);
    report.doctor_faulted = report.doctor_faulted || judgement.doctor_faulted;
    for (const CheckResult& result : judgement.results) {
      const auto known = std::ranges::find(report.checks, result.id, &CheckResult::id);
      if (known == report.checks.end()) {
        report.checks.push_back(result);
      } else if (known->status != Status::failed && result.status != Status::passed) {
        *known = result;
      }
    }
    for (Finding finding : judgement.findings) {
      finding.fixes = {fix_for_build(finding, build)};
      if (!affected.contains(finding.id)) report.findings.push_back(finding);
      affected[finding.id].push_back(program.filename().string());
    }
  }
  for (Finding& finding : report.findings) {
    if (build.programs.size() > 1)
      finding.evidence.push_back(fmt::format("It concerns {}.", listed(affected[finding.id], 8)));
  }
}

/// ifx takes -pg, and does nothing with it.
bool ignores_pg(const Investigation& program) {
  const Family family = program.need<binary::Naming>().family;
  return program.need<binary::Instrumentation>().compiled == binary::Known::no && family != Family::gnu &&
         family != Family::clang;
}

std::vector<NextStep> lines_for_a_batch_script(const Path& program, bool for_gprof, const Investigation& facts) {
  const std::optional<binary::Image> image = binary::try_read_image(program);
  Strings launcher;
  if (image && binary::uses_mpi(*image)) launcher = {facts.environment().find("srun") ? "srun" : "mpirun"};
  std::vector<NextStep> lines{
      {.command = command_text(launcher + Strings{"fprofdoctor", "record", "-o", "run", "--", program.string()}),
       .why = "in a batch script, for a recording; afterwards: fprofdoctor profile run"}};
  if (for_gprof) {
    lines.push_back({.command = command_text(launcher + Strings{"env", "GMON_OUT_PREFIX=gmon.out", program.string()}),
                     .why = "in a batch script, for gprof; each process writes a gmon.out.PID"});
  }
  return lines;
}

}  // namespace

std::string keep_build(const ProjectBuild& build, const std::vector<Path>& programs, const Setup& run) {
  constexpr std::size_t most_commands = 12;
  host::keep_scratch_folder_of(build.folder);
  Strings start;
  for (const auto& [name, value] : build.search_paths) start.push_back(fmt::format("{}={}", name, value));
  start = host::host_shell == Shell::sh && !start.empty() ? Strings{"env"} + start : Strings();
  Strings lines{"The build is kept, so that no second one is needed. The program's arguments go after --"};
  for (const Path& program : at_most(most_commands, programs)) {
    Strings words = start + Strings{"fprofdoctor", "profile", program.string(), "--run"};
    if (!run.runner.empty()) words += {"--runner", command_text(run.runner, host::host_shell)};
    if (!run.arguments.empty()) words += Strings{"--"} + run.arguments;
    lines.push_back("  " + command_text(words, host::host_shell));
  }
  return join(lines, "\n");
}

std::optional<Finding> lack_of_optimisation(const Path& program, const Investigation& built) {
  const Investigation facts({.executable = program}, built.context());
  std::vector<Finding> findings = judge(facts, checks_named({id::unoptimized_build})).findings;
  if (findings.empty()) return std::nullopt;
  findings[0].fixes = {fix_for_build(findings[0], built.need<ProjectBuild>())};
  return findings[0];
}

Report report_on_build(const Investigation& facts) {
  const auto& build = facts.need<ProjectBuild>();
  const Judgement judgement = judge(facts, checks_named({id::build_failed}));
  Report report{.subject = fmt::format("a copy of {}, built with {}", build.project.top.string(), build.project.system),
                .findings = judgement.findings,
                .checks = judgement.results,
                .recipe = build.recipe,
                .log = build.log.string()};
  if (!build.project.configured.empty())
    report.choices.push_back("kept the configuration of " + build.project.configured.string());
  for (const Path& other : build.project.also_configured)
    report.choices.push_back(
        fmt::format("{} is configured too, and was used less recently: name it to have that build", other.string()));
  if (!build.absorbed.empty())
    report.choices.push_back(
        fmt::format("the build meant to write {}; yours stay as they are", listed(build.absorbed)));
  if (!build.unreadable.empty()) report.choices.push_back("could not read, and left out: " + listed(build.unreadable));
  for (const Path& program : build.programs) report.programs.push_back(program.string());

  if (build.failed()) {
    report.stages = {{Status::failed, "does not build"}};
  } else {
    const bool wants_gprof = facts.setup().project.aim == project::Aim::gprof;
    const bool is_ignored =
        wants_gprof && ignores_pg(Investigation({.executable = build.programs[0]}, facts.context()));
    const bool for_gprof = build.aim == project::Aim::gprof && !is_ignored;
    if (wants_gprof && !for_gprof) {
      report.stages.push_back({Status::skipped, is_ignored ? "its compiler ignores -pg, so gprof cannot be used"
                                                           : "it does not build for gprof: " + join(build.errors)});
    }
    report.stages.push_back({Status::passed, fmt::format("built {} {}", counted(build.programs.size(), "program"),
                                                         for_gprof ? "with -g -pg" : "with -g, for a recording")});
    // Of a build that is run at once, only the program that runs is of interest.
    if (!facts.setup().run) add_programs(report, build, for_gprof, facts.context());
    report.next = {{.command = command_text({"fprofdoctor", "profile", report.programs[0], "--run"}, host::host_shell),
                    .why = std::string(report.programs.size() > 1 ? "with the program that you want, " : "") +
                           "in the folder with your data; its arguments go after --"}};
    if (!facts.setup().run && host::host_shell == Shell::sh)
      std::ranges::copy(lines_for_a_batch_script(build.programs[0], for_gprof, facts), std::back_inserter(report.next));
  }
  report.findings = in_reading_order(std::move(report.findings));
  report.verdict = verdict_of(report.findings, report.checks);
  report.scope = report.verdict == Verdict::healthy ? "the build is sound; nothing was run" : "examined the build";
  report.shell = host::host_shell;
  report.commands = facts.context().commands;
  return report;
}

}  // namespace fprofdoctor::diagnose
