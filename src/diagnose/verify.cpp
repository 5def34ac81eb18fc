// A fix is verified when, with it applied, its check runs and is quiet and no new error is left. An error that shows
// only then was hidden by the first fault: it is reported too, and its own fixes are tried on top.
#include "diagnose/verify.hpp"

#include "base/errors.hpp"
#include "base/short_name.hpp"
#include "binary/image.hpp"
#include "binary/platforms.hpp"
#include "checks/rule.hpp"
#include "diagnose/certify.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/judge.hpp"
#include "diagnose/project_trial.hpp"
#include "diagnose/recipe.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/builds.hpp"
#include "facts/project_build.hpp"
#include "facts/tools.hpp"
#include "findings/report.hpp"
#include "gprof/model/distortion.hpp"
#include "gprof/real_run.hpp"
#include "gprof/repair.hpp"
#include "host/system.hpp"
#include "profile/totals.hpp"
#include "project/recipe.hpp"
#include "project/snippet.hpp"
#include "record/run_record.hpp"
#include "toolchain/build.hpp"

namespace fprofdoctor::diagnose {

namespace {

using Kind = Change::Kind;

bool has_change(const Fix& fix, std::initializer_list<Kind> kinds) {
  return std::ranges::any_of(
      fix.changes, [&](const Change& change) { return std::ranges::find(kinds, change.kind) != kinds.end(); });
}

bool can_be_applied(const Fix& fix) {
  return !fix.changes.empty() && !has_change(fix, {Kind::run_command, Kind::paste});
}
bool swaps_tools(const Fix& fix) {
  return has_change(fix, {Kind::path_first, Kind::use_compiler, Kind::use_executable});
}
bool is_cause(const Finding& finding) { return finding.serious() && finding.caused_by.empty(); }

bool is_much_smaller(const Finding& rest, const Finding& whole) { return rest.share < whole.share - 0.2; }

const Fix* first_working(const Finding& finding) {
  const auto found = std::ranges::find_if(finding.fixes, [](const Fix& fix) {
    return fix.cures && !has_change(fix, {Kind::repair, Kind::show_profile, Kind::use_profiler});
  });
  return found == finding.fixes.end() ? nullptr : &*found;
}

bool has_error(const Judgement& judgement) {
  return std::ranges::find(judgement.findings, Severity::error, &Finding::severity) != judgement.findings.end();
}

std::string top_rows(const gprof::GprofRun* run) {
  Strings rows;
  for (std::size_t i = 0; run != nullptr && i < std::min<std::size_t>(run->flat.rows.size(), 3); ++i) {
    if (i == 0 || run->flat.rows[i].seconds > 0)
      rows.push_back(
          fmt::format("{} {:.2f} s", short_name(gprof::row_name(run->flat.rows[i].name)), run->flat.rows[i].seconds));
  }
  return rows.empty() ? "none" : listed(rows);
}

std::string what_changed(const Facts& before, const Investigation& after) {
  const auto* now = after.find<gprof::GprofRun>();
  if (now == nullptr || now->only_opened)
    return after.find<record::RunRecord>() == nullptr && after.target().makes_program()
               ? "from the rebuilt program; it was not run"
               : "";
  const auto* then = before.find<gprof::GprofRun>();
  if (after.target().plan_trial({}).level == Verified::build)
    return fmt::format("the top rows were {}, and are now {}", top_rows(then), top_rows(now));
  const std::string rows = counted(now->flat.rows.size(), "row");
  if (then == nullptr || !then->execution.succeeded()) return fmt::format("no report before, {} after", rows);
  if (then->flat.rows.size() == now->flat.rows.size()) return "";
  return fmt::format("{} before, {} after", counted(then->flat.rows.size(), "row"), now->flat.rows.size());
}

void mark_failed(Fix& fix, std::string how) {
  fix.verified = Verified::failed;
  fix.trial = std::move(how);
}

void mark_untested(Fix& fix, std::string why) {
  fix.verified = Verified::untested;
  fix.trial = std::move(why);
}

/// The diagnosis may have cost a night's run, and stands even if no fix can be tried.
void if_there_is_room(Fix& fix, const std::function<void()>& try_it) {
  try {
    try_it();
  } catch (const InputError& error) {
    mark_untested(fix, error.what());
  }
}

class Verifier {
 public:
  Verifier(Trial& original, Trials& trials, const ExamineOptions& options)
      : original_(original), trials_(trials), ignored_(options.ignored), build_system_(options.build_system) {
    const auto* run = original.facts.find<record::RunRecord>();
    run_again_ = options.run_again && run != nullptr && !run->trace.interrupted;
  }

  Verification run() && {
    std::vector<Finding> findings = original_.judgement().findings;
    for (Finding& finding : findings) {
      if (is_cause(finding)) verify(finding, original_, {});
    }
    const Changes leading = changes_to_repeat(findings);
    for (Finding& finding : findings) {
      if (!is_cause(finding)) verify(finding, original_, finding.suspect ? Changes() : leading);
    }
    for (Finding& finding : findings) {
      if (finding.suspect) promote_if_cured(finding, findings);
    }
    findings.insert(findings.end(), uncovered_.begin(), uncovered_.end());
    std::optional<Fix> combined = combine(findings);
    const project::Recipe recipe = recipe_of(original_.facts, build_system_);
    const auto spell_untried = [&](Fix& fix) {
      if (fix.snippet.empty()) fix.snippet = project::snippet_of(fix.changes, recipe_with(fix, recipe), fix.earlier);
    };
    for (Finding& finding : findings) std::ranges::for_each(finding.fixes, spell_untried);
    if (combined) spell_untried(*combined);
    return {std::move(findings), std::move(combined)};
  }

 private:
  static constexpr std::size_t most_earlier_changes = 8;

  /// A command that is typed takes the place of the last one, so a note's must hold the fixes for the causes too.
  [[nodiscard]] Changes changes_to_repeat(const std::vector<Finding>& findings) const {
    Changes changes;
    for (const Finding& finding : findings) {
      if (!is_cause(finding) || finding.fixes.empty() || finding.fixes[0].verified == Verified::failed) continue;
      std::ranges::copy_if(finding.fixes[0].changes, std::back_inserter(changes), &Change::rebuilds);
    }
    const bool is_typed =
        !changes.empty() && project::build_lines_of(changes, recipe_of(original_.facts, build_system_), {}).use ==
                                project::Spelling::Use::typed;
    return is_typed ? changes : Changes();
  }

  void verify(Finding& finding, Trial& seen_in, const Changes& earlier) {
    if (ignored_.contains(finding.id) || !seen_in.facts.target().is_here()) return;
    const bool worth_a_trial = is_cause(finding) ||
                               (seen_in.facts.setup().project.may_be_built && finding.caused_by.empty()) ||
                               (finding.suspect && has_error(seen_in.judgement()));
    for (Fix& fix : finding.fixes) {
      fix.earlier = earlier;
      if (has_change(fix, {Kind::repair, Kind::show_profile})) {
        if (finding.serious()) if_there_is_room(fix, [&] { try_reading_fix(fix, seen_in.facts); });
      } else if (has_change(fix, {Kind::use_profiler})) {
        // Its lines are those that a profiler has just passed with.
        certify(fix, Verified::probe, "", seen_in.facts);
      } else if (worth_a_trial && can_be_applied(fix)) {
        if_there_is_room(fix, [&] { try_changes(fix, finding, seen_in); });
      }
    }
    std::ranges::stable_partition(finding.fixes, [](const Fix& fix) { return fix.verified != Verified::failed; });
  }

  [[nodiscard]] project::Recipe recipe_with(const Fix& fix, project::Recipe recipe) const {
    if (!recipe.sample_build.empty())
      recipe.sample_build = sample_commands(
          original_.facts, with_changes(with_changes(original_.facts.setup(), fix.earlier), fix.changes));
    return recipe;
  }

  void certify(Fix& fix, Verified level, std::string account, const Investigation& tried) {
    // Lines for a project are spelled against the user's own files, and not against a copy.
    const Investigation& users = tried.setup().project.is_built ? original_.facts : tried;
    certifier_.certify(fix, level, std::move(account), tried, recipe_of(users, build_system_));
  }

  void try_changes(Fix& fix, const Finding& finding, Trial& seen_in) {
    seen_in.facts.announce(fmt::format("trying a fix for {}", finding.id));
    const TrialPlan plan = seen_in.facts.target().plan_trial(fix.changes);
    if (const std::optional<Setup> copy = setup_of_copy(fix, seen_in.facts)) {
      Trial& after = trial_of(*copy, seen_in.facts);
      try_on(after, fix, finding, seen_in);
      if (fix.verified == Verified::failed) complete(fix, finding, after, seen_in);
      if (fix.verified == Verified::failed) excuse_if_copy_differs(fix, finding, *copy, seen_in.facts);
      return;
    }
    if (plan.in_place)
      try_on(trial_of(with_changes(seen_in.facts.setup(), fix.changes), seen_in.facts), fix, finding, seen_in);
    if (plan.on_probe && !fix.cures && fix.verified == Verified::untested) try_on_probe(fix, finding, seen_in.facts);
  }

  /// A fix may remove much of a fault, as for one library of two. It is tried again with the fix for the rest.
  void complete(Fix& fix, const Finding& finding, Trial& after, Trial& before) {
    const Finding* rest = after.judgement().finding(finding.id);
    if (rest == nullptr || !is_much_smaller(*rest, finding) || rest->fixes.empty() || !can_be_applied(rest->fixes[0]))
      return;
    Fix whole{.summary = fmt::format("{}. {}", fix.summary, rest->fixes[0].summary),
              .changes = fix.changes,
              .earlier = fix.earlier};
    whole.changes.insert(whole.changes.end(), rest->fixes[0].changes.begin(), rest->fixes[0].changes.end());
    if (const std::optional<Setup> copy = setup_of_copy(whole, before.facts))
      try_on(trial_of(*copy, before.facts), whole, finding, before);
    if (whole.worked()) fix = std::move(whole);
  }

  [[nodiscard]] std::optional<Setup> setup_of_copy(const Fix& fix, const Investigation& facts) const {
    return facts.setup().project.may_be_built ? copy_with_fix(fix, facts, recipe_of(original_.facts, build_system_))
                                              : std::nullopt;
  }

  /// The user may build with arguments that the doctor was not given.
  void excuse_if_copy_differs(Fix& fix, const Finding& finding, const Setup& copy, const Investigation& facts) {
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

  static Verified level_of(const Fix& fix, const Investigation& facts) {
    return facts.target().plan_trial(fix.changes).level;
  }

  /// The user's program runs once, unless more was asked for: a run may spend an allocation and overwrite results.
  Trial& trial_of(Setup setup, const Investigation& before) {
    setup.recording.clear();
    if (setup.run && !run_again_) {
      setup.run = false;
      if (const auto* run = before.find<record::RunRecord>(); run != nullptr && !target_of(setup).makes_program())
        setup.profiles = run->profiles;
    }
    return trials_.of(setup);
  }

  void try_reading_fix(Fix& fix, const Investigation& facts) {
    try {
      facts.need<profile::Totals>();
      if (level_of(fix, facts) == Verified::untested) {
        mark_untested(fix, "it is for your own build and its run");
      } else if (!has_change(fix, {Kind::repair})) {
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

  static bool breaks_the_program(Fix& fix, const Facts& before, const Facts& after) {
    const auto* then = before.find<record::RunRecord>();
    const auto* now = after.find<record::RunRecord>();
    if (then == nullptr || now == nullptr || !then->execution.succeeded() || now->execution.succeeded()) return false;
    mark_failed(fix, "the program then " + now->execution.how_it_ended());
    return true;
  }

  /// Marks the fix and returns false, unless the check is now quiet.
  static bool cures(Fix& fix, const Finding& finding, const Judgement& after) {
    const Finding* again = after.finding(finding.id);
    if (again != nullptr && (again->serious() || (!finding.serious() && !finding.suspect))) {
      mark_failed(
          fix, is_much_smaller(*again, finding) ? "it helps, but still " + again->summary : "the fault is still there");
      return false;
    }
    if (after.judged(finding.id)) return true;
    const auto cause = std::ranges::find_if(after.findings, is_cause);
    if (cause != after.findings.end()) {
      mark_failed(fix, "then: " + cause->summary);
    } else {
      mark_untested(fix, std::ranges::find(after.results, finding.id, &CheckResult::id)->reason);
    }
    return false;
  }

  void try_on(Trial& after, Fix& fix, const Finding& finding, Trial& before) {
    if (breaks_the_program(fix, before.facts, after.facts) || !cures(fix, finding, after.judgement())) return;
    std::string trial = what_changed(before.facts, after.facts);
    for (const Finding& next : after.judgement().findings) {
      const Finding* old = before.judgement().finding(next.id);
      const bool is_new = is_cause(next) && (old == nullptr || !old->serious() || !old->caused_by.empty()) &&
                          !ignored_.contains(next.id);
      const bool must_go = next.severity == Severity::error && is_cause(next) && (is_new || finding.suspect);
      // Another compiler's or program's faults are no news about this one, and a check that had passed was broken by
      // the fix.
      const bool was_hidden = is_new && !swaps_tools(fix) && !before.judgement().judged(next.id);
      const bool solved = was_hidden && follow_up(next, after, fix);
      if (must_go && !solved) {
        mark_failed(fix, (finding.suspect ? "there too: " : "then: ") + next.summary);
        return;
      }
      if (must_go) trial = fmt::format("together with the fix for {}, which it had hidden", next.id);
    }
    certify(fix, level_of(fix, after.facts), trial, after.facts);
  }

  /// Reports a fault that showed after `fix`, and returns whether it can be fixed as well.
  bool follow_up(Finding hidden, Trial& seen_in, const Fix& fix) {
    if (const auto known = std::ranges::find(uncovered_, hidden.id, &Finding::id); known != uncovered_.end())
      return first_working(*known) != nullptr;
    Changes earlier = fix.earlier;
    earlier.insert(earlier.end(), fix.changes.begin(), fix.changes.end());
    if (earlier.size() > most_earlier_changes || original_.judgement().finding(hidden.id) != nullptr) return false;
    const std::size_t place = uncovered_.size();
    uncovered_.push_back(hidden);
    verify(hidden, seen_in, earlier);
    hidden.evidence.emplace_back("This showed only after the fault above was fixed.");
    uncovered_[place] = hidden;
    return first_working(hidden) != nullptr;
  }

  /// The printed example names this compiler, so no other may stand in for it.
  static std::optional<Strings> compiler_to_try(const Investigation& facts, const project::Recipe& recipe) {
    const auto* matching = facts.find<MatchingCompiler>();
    const bool is_gcc = ends_with_any(recipe.compiler[0], {"gfortran", "gcc", "g++"}) &&
                        !ends_with_any(recipe.compiler[0], {"clang++"});
    if (matching != nullptr && (is_gcc || matching->command == recipe.compiler)) return matching->command;
    const bool can_run = !is_gcc && facts.environment().find(recipe.compiler[0]) &&
                         binary::runs_natively(facts.need<binary::Image>(), facts.need<host::System>());
    return can_run ? std::optional(recipe.compiler) : std::nullopt;
  }

  /// The user's sources are not at hand, so the probe is first given the same fault: with the user's flags, as far as
  /// they are known, or else with none.
  void try_on_probe(Fix& fix, const Finding& finding, const Investigation& facts) {
    if (!finding.reproduction) return;
    project::Recipe recipe = recipe_of(facts, build_system_);
    const std::optional<Strings> compiler = compiler_to_try(facts, recipe);
    if (!compiler) {
      mark_untested(fix, "no compiler for this program is on PATH");
      return;
    }
    Setup bare{.compiler = *compiler,
               .runner = facts.setup().runner,
               .wants_lines = facts.setup().wants_lines,
               .timeout = facts.setup().timeout};
    if (!facts.for_gprof()) bare = with_changes(bare, {{Kind::use_profiler, {facts.setup().profiler}}});
    Setup like_users = bare;
    like_users.compile_flags = recipe.compile_flags;
    like_users.link_flags = recipe.link_flags;
    const auto shows_fault = [&](const Setup& setup) {
      return !judge(trials_.of(with_changes(setup, *finding.reproduction)).facts, {*checks::find_check(finding.id)})
                  .findings.empty();
    };
    const Setup& plain = shows_fault(like_users) ? like_users : bare;
    if (!shows_fault(plain)) {
      mark_untested(fix, "the probe does not show this fault here");
      return;
    }

    Trial& fixed = trials_.of(with_changes(with_changes(plain, *finding.reproduction), fix.changes));
    if (!cures(fix, finding, fixed.judgement())) return;
    for (const Finding& next : fixed.judgement().findings) {
      if (next.severity != Severity::error || !is_cause(next) ||
          trials_.of(plain).judgement().finding(next.id) != nullptr)
        continue;
      mark_failed(fix, "then: " + next.summary);
      return;
    }
    recipe.compiler = *compiler;
    certify_on_probe(fix, without_reproduction(fixed, with_changes(plain, fix.changes), finding).facts, facts, recipe);
  }

  /// What only gave the probe its fault must not be printed as advice: an -O2 would undo the user's -O3.
  Trial& without_reproduction(Trial& fixed, const Setup& only_fixed, const Finding& finding) {
    const Setup& tried = fixed.facts.setup();
    if (tried.compile_flags == only_fixed.compile_flags && tried.link_flags == only_fixed.link_flags) return fixed;
    Trial& plain = trials_.of(only_fixed);
    const Judgement& judgement = plain.judgement();
    const bool is_quiet = judgement.judged(finding.id) && judgement.finding(finding.id) == nullptr;
    return is_quiet && !has_error(judgement) ? plain : fixed;
  }

  void certify_on_probe(Fix& fix, const Investigation& probe, const Investigation& facts, project::Recipe recipe) {
    const Setup& tried = probe.setup();
    const Setup users = with_changes(facts.setup(), fix.changes);
    // The user's own sources were built with just these flags, too.
    const bool fits_sample = !recipe.sample_build.empty() && users.compile_flags == tried.compile_flags &&
                             users.link_flags == tried.link_flags;
    recipe.sample_build = fits_sample ? sample_commands(facts, users) : std::vector<Strings>();
    recipe.compile_flags = tried.compile_flags;
    recipe.link_flags = tried.link_flags;
    certifier_.certify(fix, Verified::probe,
                       probe.find<record::RunRecord>() == nullptr ? "from the rebuilt probe; it was not run" : "",
                       probe, recipe);
  }

  static void promote_if_cured(Finding& suspect, std::vector<Finding>& findings) {
    const Fix* cure = first_working(suspect);
    if (cure == nullptr) return;
    suspect.severity = Severity::warning;
    suspect.evidence.emplace_back("The probe fails as things are, and passes with the change below.");
    const std::vector<CheckId>& own_causes = checks::find_check(suspect.id)->rule.causes;
    for (Finding& other : findings) {
      if (other.severity != Severity::error || !other.caused_by.empty()) continue;
      const Fix* own_cure = first_working(other);
      if (std::ranges::count(own_causes, other.id) > 0) {
        suspect.caused_by = other.id;
      } else if (own_cure == nullptr || swaps_tools(*own_cure)) {
        other.caused_by = suspect.id;
      }
    }
  }

  std::optional<Fix> combine(const std::vector<Finding>& findings) {
    Fix all{.summary = "All of the fixes together"};
    std::set<CheckId> cured;
    for (const Finding& finding : findings) {
      const Fix* fix = is_cause(finding) ? first_working(finding) : nullptr;
      if (fix == nullptr || swaps_tools(*fix)) continue;
      cured.insert(finding.id);
      all.changes.insert(all.changes.end(), fix->changes.begin(), fix->changes.end());
    }
    if (cured.size() < 2) return std::nullopt;
    std::optional<Setup> setup = setup_of_copy(all, original_.facts);
    if (!setup && original_.facts.target().plan_trial(all.changes).in_place)
      setup = with_changes(original_.facts.setup(), all.changes);
    if (!setup) return std::nullopt;
    if_there_is_room(all, [&] { try_together(all, cured, trial_of(*setup, original_.facts)); });
    return all;
  }

  void try_together(Fix& all, const std::set<CheckId>& cured, Trial& after) {
    const auto is_left = [&](const Finding& finding) {
      return is_cause(finding) && (finding.severity == Severity::error || cured.contains(finding.id));
    };
    const auto left = std::ranges::find_if(after.judgement().findings, is_left);
    if (left == after.judgement().findings.end()) {
      certify(all, level_of(all, after.facts), what_changed(original_.facts, after.facts), after.facts);
    } else {
      mark_failed(all, "then: " + left->summary);
    }
  }

  Trial& original_;
  Trials& trials_;
  const std::set<CheckId>& ignored_;
  const std::string& build_system_;
  Certifier certifier_;
  bool run_again_;
  std::vector<Finding> uncovered_;
};

}  // namespace

Verification verify_fixes(Trial& original, Trials& trials, const ExamineOptions& options) {
  return Verifier(original, trials, options).run();
}

}  // namespace fprofdoctor::diagnose
