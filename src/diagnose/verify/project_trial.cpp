#include "diagnose/verify/project_trial.hpp"

#include <algorithm>

#include "binary/image.hpp"
#include "host/files.hpp"
#include "project/snippet.hpp"

namespace fprofdoctor::diagnose {

std::optional<Setup> copy_with_fix(const Fix& fix, const Investigation& facts, const project::Recipe& recipe) {
  using Use = project::Spelling::Use;
  const auto* image = facts.find<binary::Image>();
  if (!recipe.project || image == nullptr || std::ranges::any_of(fix.changes, &Change::only_reads)) return std::nullopt;
  const project::Spelling pasted = project::build_lines_of(fix.changes, recipe, fix.earlier);
  const bool is_in_project = !pasted.file.empty() && host::is_within(host::folder_of(pasted.file), recipe.project->top);
  const bool is_typed = (pasted.use == Use::typed || pasted.use == Use::doctors_build) && recipe.shell == Shell::sh;
  if (!pasted.lines.empty() && !is_in_project && !is_typed) return std::nullopt;

  Setup setup = with_changes(facts.setup(), fix.changes);
  setup.executable = setup.launcher = Path();
  setup.profiles.clear();
  ProjectSetup& project = setup.project;
  project.ways = {*recipe.project};
  project.is_built = true;
  project.saves_log = false;
  if (project.program.empty()) project.program = image->name().substr(image->name().starts_with("lt-") ? 3 : 0);
  if (pasted.lines.empty()) return setup;
  project.pasted = pasted;
  project.ways[0].flags += pasted.flags;
  project.aim = pasted.use == Use::doctors_build ? project::Aim::gprof : project::Aim::as_usual;
  return setup;
}

Setup without_fix(const Setup& copy, const Setup& original) {
  Setup setup = original;
  setup.executable = setup.launcher = Path();
  setup.profiles.clear();
  setup.project = copy.project;
  setup.project.pasted = {};
  setup.project.aim = project::Aim::as_usual;
  return setup;
}

}  // namespace fprofdoctor::diagnose
