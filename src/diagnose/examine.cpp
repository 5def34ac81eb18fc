#include "diagnose/examine.hpp"

#include "diagnose/details.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/judge.hpp"
#include "diagnose/needless_fixes.hpp"
#include "diagnose/overview.hpp"
#include "diagnose/pictures.hpp"
#include "diagnose/recipe.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/next_steps.hpp"
#include "diagnose/triage/triage.hpp"
#include "diagnose/trials.hpp"
#include "diagnose/verify/verify.hpp"
#include "facts/profiler.hpp"
#include "facts/questions.hpp"
#include "facts/tools.hpp"
#include "host/files.hpp"
#include "project/recipe.hpp"
#include "record/ledger.hpp"
#include "record/recording.hpp"
#include "record/run_record.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// An ignored cause takes its symptoms with it.
void drop_ignored(Report& report, std::set<CheckId> ignored) {
  for (const Finding& finding : report.findings) {
    if (ignored.contains(finding.caused_by)) {
      ignored.insert(finding.id);
    } else if (ignored.contains(finding.id) && finding.serious()) {
      report.ignored.emplace_back(finding.id.name());
    }
  }
  std::erase_if(report.findings, [&](const Finding& finding) { return ignored.contains(finding.id); });
  for (CheckResult& result : report.checks) {
    if (result.status == Status::failed && ignored.contains(result.id))
      result = {result.id, Status::skipped, "ignored: " + result.reason};
  }
}

/// Says what the verdict speaks of, and takes back a "healthy" that was not earned.
void add_scope(Report& report, Coverage coverage) {
  if (report.verdict == Verdict::healthy && (coverage.if_sound.empty() || report.doctor_faulted))
    report.verdict = Verdict::unknown;
  Strings parts{report.verdict == Verdict::healthy ? coverage.if_sound : "examined " + coverage.examined};
  if (!report.ignored.empty()) parts[0] += ", apart from " + listed(report.ignored);
  if (!coverage.left_out.empty()) parts.push_back(coverage.left_out);
  report.scope = join(parts, "; ");
  report.next = std::move(coverage.next);
  report.is_reply = coverage.is_reply;
}

std::string result_of(Trial& trial) {
  for (const Finding& finding : in_reading_order(trial.judgement().findings)) {
    if (finding.serious())
      return fmt::format("{}: {}", finding.severity == Severity::error ? "broken" : "misleading", finding.id);
  }
  return trial.facts.find<record::RunRecord>() != nullptr || trial.facts.find<ProfilerTrial>() != nullptr
             ? "healthy"
             : "builds; not run";
}

std::vector<CompilerRow> compiler_rows(Trial& original, bool probe_all, toolchain::Context& context) {
  const Investigation& facts = original.facts;
  if (!has_known_answer(facts)) return {};
  const auto* examined = facts.find<toolchain::Compiler>();
  std::vector<toolchain::Compiler> compilers =
      probe_all ? toolchain::list_compilers(facts, std::nullopt) : facts.need<CompilersOnPath>().compilers;
  const auto is_examined = [&](const toolchain::Compiler& compiler) {
    return examined != nullptr && compiler.language == examined->language &&
           host::same_file(compiler.path, examined->path);
  };
  if (examined != nullptr && std::ranges::none_of(compilers, is_examined))
    compilers.insert(compilers.begin(), *examined);

  std::vector<CompilerRow> rows;
  for (const toolchain::Compiler& compiler : compilers) {
    CompilerRow& row = rows.emplace_back(CompilerRow{compiler.path.string(), std::string(name_of(compiler.language)),
                                                     compiler.version, compiler.target, compiler.installation.string(),
                                                     compiler.distribution, is_examined(compiler)});
    if (!probe_all) continue;
    // The user's runner and gprof are meant for the examined compiler's target.
    Setup setup = facts.setup();
    setup.compiler = compiler.command;
    if (examined == nullptr || compiler.target != examined->target) setup.runner = setup.gprof = {};
    Trial other(setup, context);
    row.result = result_of(row.examined ? original : other);
  }
  return rows;
}

}  // namespace

Report examine(const Setup& setup, const ExamineOptions& options, toolchain::Context& context) {
  Trials trials(context);
  Trial& original = trials.of(setup);
  // It is saved before anything else can go wrong.
  const auto* recording = original.facts.find<record::Recording>();
  Verification verification = verify_fixes(original, trials, options);

  Report report{.findings = in_reading_order(std::move(verification.findings)),
                .combined_fix = std::move(verification.combined),
                .checks = original.judgement().results,
                .doctor_faulted = original.judgement().doctor_faulted};
  for (const Finding& finding : report.findings) {
    *std::ranges::find(report.checks, finding.id, &CheckResult::id) = {finding.id, Status::failed, finding.summary};
  }
  drop_ignored(report, options.ignored);
  drop_needless_fixes(report.findings, original.facts);
  const project::Recipe recipe = recipe_of(original.facts, options.build_system);
  triage(report, original.facts, recipe, options.ignored);
  report.verdict = verdict_of(report.findings, report.checks);
  if (report.verdict == Verdict::healthy && !setup.symptom.empty()) report.verdict = Verdict::unknown;
  report.subject = subject_of(original.facts);
  report.stages = stages_of(original.facts, original.judgement());
  report.shell = recipe.shell;
  const auto* ledger = original.facts.find<record::Ledger>();
  if (ledger != nullptr && original.facts.target().is_here()) report.ledger = *ledger;
  if (const auto* run = original.facts.find<record::RunRecord>(); run != nullptr) {
    report.choices = first_lines(join(run->notices, "\n"), 20);
    report.run_failed = setup.run && run->failed();
  }
  if (recording != nullptr) report.choices += recording->notices;
  const NextSteps steps(original.facts, options.invocation, recipe);
  add_scope(report, original.facts.target().coverage(original.facts, report, steps));
  if (report.run_failed) {
    const std::string ending = "the program " + original.facts.need<record::RunRecord>().execution.how_it_ended();
    report.stages.insert(report.stages.begin(), {Status::failed, ending});
    report.scope += "; " + ending;
  }
  const auto needs_a_build = [](const Finding& finding) {
    return finding.serious() && finding.id != id::build_failed && !finding.fixes.empty() &&
           std::ranges::any_of(finding.fixes[0].changes, &Change::rebuilds);
  };
  if (const auto step = std::ranges::any_of(report.findings, needs_a_build) ? steps.build_and_profile() : std::nullopt)
    report.next.insert(report.next.begin(), *step);
  if (const std::optional<NextStep> step = steps.show_recording()) report.next.insert(report.next.begin(), *step);
  report.compilers = compiler_rows(original, options.all_compilers, context);
  report.details = details_of(original.facts);
  if (options.with_pictures) add_pictures(report, original.facts);
  report.commands = context.commands;
  return report;
}

}  // namespace fprofdoctor::diagnose
