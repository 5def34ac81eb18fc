#include "diagnose/verify/bench.hpp"

#include <utility>

#include "diagnose/recipe.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/stand_in.hpp"
#include "diagnose/verify/outcome.hpp"
#include "diagnose/verify/probe_trial.hpp"
#include "diagnose/verify/project_trial.hpp"
#include "facts/project_build.hpp"
#include "gprof/repair.hpp"
#include "profile/totals.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// How it ended, if it ran well before and does not now.
std::optional<std::string> new_failure(const Facts& before, const Facts& after) {
  const auto* then = before.find<record::RunRecord>();
  const auto* now = after.find<record::RunRecord>();
  if (then == nullptr || now == nullptr || !then->execution.succeeded() || now->execution.succeeded())
    return std::nullopt;
  return now->execution.how_it_ended();
}

}  // namespace

Bench::Bench(Trial& original, Trials& trials, const ExamineOptions& options)
    : original_(original), trials_(trials), build_system_(options.build_system) {
  const auto* run = original.facts.find<record::RunRecord>();
  run_again_ = options.run_again && run != nullptr && !run->trace.interrupted;
}

void Bench::stop_running(const std::string& reason) {
  run_again_ = false;
  original_.facts.context().tell("the fixes are built but not run, since " + reason);
}

Trial& Bench::trial_of(Setup setup, const Investigation& before) {
  setup.recording.clear();
  const bool is_rebuilt = target_of(setup).makes_program();
  if (setup.run && run_again_ && is_rebuilt && !std::exchange(has_looked_, true)) {
    if (const std::optional<std::string> objection = objection_to_another_run(original_.facts))
      stop_running(*objection);
  }
  if (setup.run && run_again_ && is_rebuilt) {
    setup.is_repeat = true;
    Trial& trial = trials_.of(setup);
    if (!new_failure(original_.facts, trial.facts)) return trial;
    // The cause may be the fix, or only that this is a second run, and kept from the user's files.
    Setup unchanged = original_.facts.setup();
    unchanged.recording.clear();
    unchanged.is_repeat = true;
    const std::optional<std::string> failure = new_failure(original_.facts, trials_.of(unchanged).facts);
    if (!failure) return trial;
    stop_running(fmt::format("in a copy of this folder the program {}, even without a fix", *failure));
  }
  if (const auto* run = before.find<record::RunRecord>(); setup.run && run != nullptr && !is_rebuilt)
    setup.profiles = run->profiles;
  setup.run = setup.is_repeat = false;
  return trials_.of(setup);
}

std::optional<Setup> Bench::setup_of_copy(const Fix& fix, const Investigation& facts) const {
  return facts.setup().project.may_be_built ? copy_with_fix(fix, facts, recipe_of(original_.facts, build_system_))
                                            : std::nullopt;
}

bool Bench::breaks_the_program(Fix& fix, const Facts& before, const Facts& after) {
  const std::optional<std::string> failure = new_failure(before, after);
  if (failure) mark_failed(fix, "the program then " + *failure);
  return failure.has_value();
}

void Bench::excuse_if_copy_differs(Fix& fix, const Finding& finding, const Setup& copy, const Investigation& facts) {
  const auto& build = trial_of(copy, facts).facts.need<ProjectBuild>();
  if (build.failed()) mark_failed(fix, "the build then fails: " + join(build.errors));
  if (original_.facts.target().makes_program()) return;
  const bool differs =
      build.unchanged == ProjectBuild::Unchanged::fails ||
      trial_of(without_fix(copy, original_.facts.setup()), facts).judgement().finding(finding.id) == nullptr;
  if (differs && fix.earlier.empty())
    mark_untested(
        fix, "a copy that is built without it does not show this fault; give your own arguments with --build-args");
}

void Bench::try_reading_fix(Fix& fix, const Investigation& facts) {
  try {
    facts.need<profile::Totals>();
    if (level_of(fix, facts) == Verified::untested) {
      mark_untested(fix, "it is for your own build and its run");
    } else if (!has_change(fix, {Change::Kind::repair})) {
      certify(fix, level_of(fix, facts), "", facts);
    } else if (const auto& repair_check = facts.need<gprof::RepairCheck>(); repair_check.agrees) {
      certify(fix, level_of(fix, facts), repair_check.detail, facts);
    } else {
      (repair_check.gprof_ran ? mark_failed : mark_untested)(fix, repair_check.detail);
    }
  } catch (const MissingFact& missing) {
    fix.trial = missing.what();
  }
}

void Bench::try_on_probe(Fix& fix, const Finding& finding, const Investigation& facts) {
  try_fix_on_probe(fix, finding, facts, recipe_of(facts, build_system_), trials_, certifier_);
}

void Bench::certify(Fix& fix, Verified level, std::string account, const Investigation& tried) {
  // Lines for a project are spelled against the user's own files, and not against a copy.
  const Investigation& users = tried.setup().project.is_built ? original_.facts : tried;
  certifier_.certify(fix, level, std::move(account), tried, recipe_of(users, build_system_));
}

}  // namespace fprofdoctor::diagnose
