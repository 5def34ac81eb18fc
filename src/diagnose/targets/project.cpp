#include <algorithm>

#include "base/errors.hpp"
#include "base/pattern.hpp"
#include "binary/image.hpp"
#include "diagnose/build_report.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/next_steps.hpp"
#include "diagnose/targets/users_run.hpp"
#include "facts/project_build.hpp"
#include "host/files.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// Those whose path ends in the name, which may have folders in it.
std::vector<Path> programs_named(const ProjectBuild& build, const std::string& name) {
  std::vector<Path> found = build.programs;
  const std::string ending = "/" + Path(name).lexically_normal().generic_string();
  std::erase_if(found,
                [&](const Path& program) { return !name.empty() && !program.generic_string().ends_with(ending); });
  return found;
}

/// "test/solver", "unit_tests", "check-mesh"
const Pattern name_of_a_test(R"((?i)(?:^|[/_.-])(?:unit)?(?:test(?:s|ing|suite|er)?|checks?)(?:[/_.\d-]|$))");

/// xz, of xz-5.4.1 or xz-master
const Pattern name_without_version(R"((?i)(.+?)(?:[-_]v?\d[\w.-]*|-master|-main)?)");

/// The one that has the project's name, or else all but the tests.
std::vector<Path> likely_programs(const ProjectBuild& build) {
  const std::string folder = lower(build.copy.filename().string());
  const std::string_view name = name_without_version.match(folder).value_or(Pattern::Groups())[1];
  std::vector<Path> others = build.programs;
  std::erase_if(others, [&](const Path& program) {
    return name_of_a_test.search(program.lexically_relative(build.copy).generic_string()).has_value();
  });
  std::vector<Path> namesakes = others;
  std::erase_if(namesakes, [&](const Path& program) { return lower(program.stem().string()) != name; });
  if (!namesakes.empty()) return namesakes;
  return others.empty() ? build.programs : others;
}

class ProjectTarget final : public Target {
 public:
  [[nodiscard]] bool makes_program() const override { return true; }

  [[nodiscard]] Path program(const Investigation& facts) const override {
    const auto& build = facts.need<ProjectBuild>();
    if (build.failed()) not_applicable("nothing was built");
    const std::string& name = facts.setup().project.program;
    const std::vector<Path> found = name.empty() ? likely_programs(build) : programs_named(build, name);
    // An installing step may leave copies of one program.
    const auto is_namesake = [&](const Path& program) {
      return program.filename() == found[0].filename() && host::size_of(program) == host::size_of(found[0]);
    };
    if (!found.empty() && (std::ranges::all_of(found, is_namesake) || !facts.setup().run)) return found[0];
    Strings names;
    for (const Path& program : found.empty() ? build.programs : found) {
      const bool is_unique = programs_named(build, program.filename().string()).size() == 1;
      names.push_back((is_unique ? program.filename() : program.lexically_relative(build.copy)).generic_string());
    }
    const std::string news =
        fmt::format("{} builds {}: {}", build.project.top.string(),
                    found.empty() ? "no program named " + name : counted(names.size(), "program"), listed(names, 200));
    if (!facts.setup().run || facts.setup().is_repeat || facts.setup().project.aim == project::Aim::as_usual)
      throw InputError(news + ". Choose one with --program NAME");
    throw ErrorWithAdvice(news + ". Another time, choose one with --program NAME",
                          keep_build(build, found.empty() ? build.programs : found, facts.setup()));
  }

  [[nodiscard]] record::RunRecord run(const Investigation& facts) const override {
    return run_users_program(facts, facts.need<ProjectBuild>().folder);
  }

  /// The user has no such program to read a profile with.
  [[nodiscard]] TrialPlan plan_trial(const Changes& changes) const override {
    const bool reads = std::ranges::any_of(changes, &Change::only_reads);
    return {.on_probe = !reads, .level = reads ? Verified::untested : Verified::build};
  }

  [[nodiscard]] Coverage coverage(const Investigation& facts, const Report& /*report*/,
                                  const NextSteps& /*steps*/) const override {
    if (facts.find<record::RunRecord>() != nullptr)
      return {"a build of a copy of the project, and its run",
              "a build of a copy of the project gives a sound profile"};
    return {"a build of a copy of the project", "a build of a copy of the project is sound", "nothing was run"};
  }
};

}  // namespace

const Target& project_target() {
  static const ProjectTarget target;
  return target;
}

}  // namespace fprofdoctor::diagnose
