#include "diagnose/cures/advice.hpp"

#include "base/errors.hpp"
#include "diagnose/inputs/text_input.hpp"
#include "diagnose/recipe.hpp"
#include "diagnose/targets/stand_in.hpp"
#include "facts/project_build.hpp"
#include "host/platform.hpp"
#include "project/build_system.hpp"
#include "project/snippet.hpp"

namespace fprofdoctor::diagnose {

namespace {

constexpr double shortest_timed_run = 0.2;

project::Recipe recipe_for(const BuiltRun& original) {
  const project::Project& project = original.built->need<ProjectBuild>().project;
  Setup setup{
      .compile_flags = {}, .link_flags = {}, .executable = original.run.executable, .project = {.ways = {project}}};
  for (const Path& file : project::build_files_in(project.configured.empty() ? project.top : project.configured)) {
    try {
      setup.texts.push_back(read_text_input(file.lexically_normal()));
    } catch (const InputError& error) {
      original.built->context().tell(fmt::format("passed over a build file: {}", error.what()));
    }
  }
  return recipe_of(Investigation(setup, original.built->context()), project.system);
}

std::optional<std::string> objection_to_trials(const JudgedProfile& judged, const BuiltRun& original) {
  if (original.has_failed) return "the run failed";
  if (judged.table.wall_seconds < shortest_timed_run)
    return "the run is too short to be timed. Give it work for a few seconds";
  Setup setup = original.run;
  setup.executable.clear();
  return objection_to_another_run(Investigation(setup, original.built->context()));
}

/// What was measured to gain nothing is no reason, and a measured gain says more than a share of the time.
void weigh_by_trials(std::vector<Finding>& findings) {
  const auto gain_of = [](const Fix& fix) { return fix.worked() ? fix.gain.value_or(Gain()).share() : 0; };
  const auto has_failed = [](const Fix& fix) { return fix.verified == Verified::failed; };
  std::erase_if(findings, [&](const Finding& finding) {
    if (finding.needs_gain) return std::ranges::none_of(finding.fixes, &Fix::worked);
    return finding.is_about_speed() && std::ranges::all_of(finding.fixes, has_failed);
  });
  for (Finding& finding : findings) {
    if (!finding.is_about_speed()) continue;
    if (finding.needs_gain) std::erase_if(finding.fixes, std::not_fn(&Fix::worked));
    std::ranges::stable_partition(finding.fixes, std::not_fn(has_failed));
    std::ranges::stable_partition(finding.fixes, &Fix::worked);
    if (finding.fixes[0].worked()) finding.share = gain_of(std::ranges::max(finding.fixes, {}, gain_of));
    for (Fix& fix : finding.fixes) {
      if (has_failed(fix)) fix.snippet.clear();
    }
  }
}

}  // namespace

void spell_without_project(Fix& fix) {
  if (std::ranges::any_of(fix.changes, &Change::rebuilds)) return;
  fix.snippet = project::snippet_of(fix.changes, {.shell = host::host_shell});
}

std::optional<int> advise_on_speed(JudgedProfile& judged, const BuiltRun* project) {
  bool has_cures = false;
  std::optional<project::Recipe> recipe;
  for (Finding& finding : judged.findings) {
    for (Fix& fix : finding.is_about_speed() ? std::span(finding.fixes) : std::span<Fix>()) {
      has_cures = has_cures || can_be_measured(fix);
      if (project != nullptr && !recipe) recipe = recipe_for(*project);
      recipe ? static_cast<void>(fix.snippet = project::snippet_of(fix.changes, *recipe)) : spell_without_project(fix);
    }
  }
  std::optional<int> signal;
  if (project == nullptr || !project->run.tries_cures) {
    if (has_cures) {
      judged.next_step = project != nullptr ? "To measure what each cure gains, add --verify."
                                            : "To measure what each cure gains, name your project's folder here:";
      judged.next_command = project != nullptr ? "" : "fprofdoctor profile FOLDER --build --run --verify";
    }
  } else if (const std::optional<std::string> objection = objection_to_trials(judged, *project)) {
    judged.next_step = fmt::format("No cure was tried, since {}.", *objection);
  } else if (!has_cures) {
    judged.next_step = "No cure was tried, since no flag or variable is likely to help where the time goes.";
  } else {
    if (recipe) signal = measure_cures(judged, *project, *recipe);
    if (!judged.combined_fix)
      judged.next_step = "No flag or variable shortened the run by a tenth and kept its results.";
    if (signal) judged.next_step = "The trials were interrupted, so other cures may gain too.";
  }
  weigh_by_trials(judged.findings);
  std::ranges::stable_sort(judged.findings, {}, [](const Finding& finding) {
    return finding.is_about_speed() ? 2 - std::min(finding.share, 1.0) : 0;
  });
  return signal;
}

}  // namespace fprofdoctor::diagnose
