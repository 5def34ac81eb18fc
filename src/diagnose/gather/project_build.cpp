#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "binary/read_image.hpp"
#include "binary/signature.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "host/files.hpp"
#include "host/user_files.hpp"
#include "project/drive/attempt.hpp"
#include "project/drive/first_error.hpp"

namespace fprofdoctor::diagnose {

namespace {

using project::Aim;

struct Tried {
  project::Attempt attempt;
  std::vector<Path> programs;

  [[nodiscard]] bool failed() const { return programs.empty(); }
};

std::vector<Path> programs_among(const std::vector<Path>& files) {
  std::vector<Path> programs;
  for (const Path& file : files) {
    if (!binary::is_image(host::try_read_file(file, binary::sniff_size).value_or(""))) continue;
    const std::optional<binary::Image> image = binary::try_read_image(file);
    if (image && !image->is_library && image->has_code_bytes()) programs.push_back(file);
  }
  return programs;
}

/// Builds one way of a project. If that fails, a build without -pg or the fix shows which is at fault.
class Ladder {
 public:
  Ladder(const Investigation& facts, const project::Project& project, const Path& out)
      : facts_(facts), project_(project), out_(out) {}

  Tried climb(ProjectBuild& build) {
    const ProjectSetup& setup = facts_.setup().project;
    Tried first = attempt(setup.aim, setup.pasted);
    if (!first.failed()) return first;
    build.errors = first.attempt.errors;
    const bool was_changed = setup.aim == Aim::gprof || !setup.pasted.lines.empty();
    // No build fails for -g, and none makes another program for the doctor's flags.
    if (!was_changed || first.attempt.execution.was_stopped() || first.attempt.execution.succeeded()) return first;

    Tried plainer = attempt(setup.aim == Aim::gprof ? Aim::recording : Aim::as_usual, {});
    build.unchanged = plainer.failed() ? ProjectBuild::Unchanged::fails : ProjectBuild::Unchanged::builds;
    const bool serves = !plainer.failed() && setup.aim == Aim::gprof;
    (serves ? first : plainer).attempt.folder.discard();
    return serves ? std::move(plainer) : std::move(first);
  }

 private:
  Tried attempt(Aim aim, const project::Spelling& pasted) {
    constexpr std::array purposes{"as it is", "for a recording, with -g", "with -g -pg"};
    facts_.context().tell(fmt::format(
        "building a copy of {} with {}, {}", project_.top.string(), project_.system,
        aim == Aim::as_usual && !pasted.lines.empty() ? "to try a fix" : purposes.at(static_cast<std::size_t>(aim))));
    Tried tried{project::attempt_build(project_, aim, pasted, out_, facts_)};
    tried.programs = programs_among(tried.attempt.outputs);
    return tried;
  }

  const Investigation& facts_;
  const project::Project& project_;
  const Path& out_;
};

/// The scratch folder will be gone when the report is read.
Path saved_log(const Path& log, const Investigation& facts) {
  Path file = "fprofdoctor-build.log";
  try {
    for (const auto& [was, is] : host::write_user_files({{file, host::read_file(log)}}))
      facts.context().tell(fmt::format("the earlier {} is kept as {}", was.string(), is.string()));
  } catch (const InputError& error) {
    facts.context().tell(error.what());
    return {};
  }
  return file;
}

}  // namespace

ProjectBuild gather_project_build(const Investigation& facts) {
  const ProjectSetup& setup = facts.setup().project;
  if (!setup.is_built) not_applicable("no project was built");
  const Path out = setup.out.empty() ? facts.new_folder("project") : setup.out;
  std::optional<Tried> kept;
  ProjectBuild result;
  for (const project::Project& way : setup.ways) {
    ProjectBuild build{.project = way};
    Tried tried = Ladder(facts, way, out).climb(build);
    if (tried.failed() && &way != &setup.ways.back())
      facts.context().tell(
          fmt::format("with {} it makes no program{}", way.system, build.errors.empty() ? "" : ": " + build.errors[0]));
    // Of several failures, that of the best way is reported.
    if (kept) (tried.failed() ? tried : *kept).attempt.folder.discard();
    if (kept && tried.failed()) continue;
    kept = std::move(tried);
    result = std::move(build);
    if (!kept->failed() || kept->attempt.execution.was_stopped()) break;
  }
  const project::Attempt& attempt = kept->attempt;
  result.aim = attempt.aim;
  result.copy = attempt.copy;
  result.recipe = attempt.recipe;
  result.programs = kept->programs;
  result.unreadable = attempt.unreadable;
  result.folder = attempt.folder.path();
  result.absorbed = attempt.absorbed;
  result.search_paths = attempt.search_paths;
  if (!attempt.execution.succeeded()) result.ending = attempt.execution.how_it_ended();
  if (result.failed()) result.usage = project::usage_in(host::end_of_file(attempt.log(), 1U << 16U));
  if (!setup.out.empty()) result.log = attempt.log();
  if (setup.out.empty() && result.failed() && setup.saves_log) result.log = saved_log(attempt.log(), facts);
  return result;
}

}  // namespace fprofdoctor::diagnose
