#include "cli/common.hpp"

#include "base/errors.hpp"
#include "base/shell.hpp"
#include "diagnose/inputs/inputs.hpp"
#include "facts/neighbours.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"
#include "host/console.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/obstacle.hpp"
#include "host/platform.hpp"
#include "record/recording.hpp"
#include "toolchain/find_tool.hpp"

namespace fprofdoctor::cli {

namespace {

std::string why_no_project(const std::string& folder, const std::string& system) {
  Strings below;
  for (const std::string& name : host::names_in(folder)) {
    if (!project::projects_in(Path(folder) / name, system).empty()) below.push_back((Path(folder) / name).string());
  }
  const std::string denial = folder + " is not the top folder of a project";
  if (!below.empty()) return fmt::format("{}. Name one of these: {}", denial, listed(below, 20));
  return system.empty() ? denial + ": it has no Makefile, CMakeLists.txt, meson.build, fpm.toml or configure"
                        : fmt::format("{} that {} builds", denial, system);
}

}  // namespace

void take_run_options(const RunOptions& options, const std::string& output, const host::Environment& environment,
                      facts::Setup& setup) {
  setup.runner = toolchain::command_from(options.runner, environment);
  setup.run = options.wanted;
  setup.owns_output = !output.empty() && output != "-";
  setup.arguments = options.arguments;
  setup.timeout = options.timeout;
  if (!setup.runner.empty() && !environment.find(setup.runner[0]))
    throw InputError(fmt::format("--runner: there is no program named {}", setup.runner[0]));
  if (!options.arguments.empty() && !options.wanted)
    throw InputError("what follows -- is for the program, and needs --run");
  if (!options.record.empty() && !options.wanted)
    throw InputError("--record says where a run is saved, and needs --run");
}

void choose_recording(const RunOptions& options, const Path& output, facts::Setup& setup) {
  const Path& program = setup.executable.empty() ? setup.launcher : setup.executable;
  if (!options.wanted || options.no_record || (options.record.empty() && program.empty())) return;
  setup.recording = options.record.empty() ? record::usual_recording_of(program) : Path(options.record);
  for (const Path& taken : {setup.executable, setup.launcher, output, Path("gmon.out")}) {
    if (!taken.empty() && host::real_path(taken) == host::real_path(setup.recording))
      throw InputError(
          fmt::format("the recording would take the place of {}. Choose another with --record", taken.string()));
  }
  if (!options.record.empty()) protect_inputs(setup.recording, inputs_of(setup));
  // Better now than after a night's run.
  const std::optional<host::Obstacle> obstacle = host::obstacle_to_writing(setup.recording);
  if (obstacle && obstacle != host::Obstacle::read_only_file && obstacle != host::Obstacle::link &&
      !options.record.empty())
    throw InputError(fmt::format("cannot write {}: {}", options.record, host::text_of(*obstacle)));
}

void take_project_options(const ProjectOptions& options, const Strings& arguments, const std::string& folder,
                          facts::Setup& setup) {
  std::vector<project::Project>& ways = setup.project.ways;
  std::erase_if(ways,
                [&](const project::Project& way) { return !options.system.empty() && way.system != options.system; });
  if (ways.empty()) throw InputError(why_no_project(folder, options.system));
  const Strings given = split_command(join(options.argument_texts), host::host_shell) + arguments;
  // Arguments are for one build system.
  if (!given.empty()) ways.resize(1);
  project::add_arguments(ways[0], given);
  for (project::Project& way : ways) way.flags = split_command(join(options.flag_texts), host::host_shell);
  setup.project.may_be_built = true;
  setup.project.program = options.program;
}

facts::Setup setup_for_project(const std::string& folder, const ProjectOptions& options, const Strings& arguments) {
  if (!host::is_folder(folder))
    throw InputError(fmt::format("{} is not a folder. Name the top folder of the project", folder));
  facts::Setup setup{
      .project = {.ways = project::projects_in(folder, options.system), .is_built = true, .aim = project::Aim::gprof}};
  take_project_options(options, arguments, folder, setup);
  return setup;
}

ExitStatus status_of(const findings::Report& report) {
  if (report.doctor_faulted) return exit_fault;
  if (report.run_failed) return exit_findings;
  return report.verdict == findings::Verdict::broken || report.verdict == findings::Verdict::misleading ? exit_findings
                                                                                                        : exit_clean;
}

facts::Setup setup_for_data(const Strings& inputs, const std::string& gprof) {
  facts::Setup setup{.gprof = toolchain::command_from(gprof, host::Environment::current())};
  diagnose::take_inputs(inputs, setup);
  if (setup.executable.empty())
    throw InputError("name the program as well: a profile holds only addresses, and the names are in the program");
  if (setup.profiles.empty()) {
    throw InputError(
        fmt::format("there is no gmon.out here or beside {0}. Record a run with: fprofdoctor profile {0} --run. Or see "
                    "why it writes none: fprofdoctor check {0}",
                    setup.executable.string()));
  }
  return setup;
}

std::vector<Path> inputs_of(const facts::Setup& setup) {
  std::vector<Path> inputs = setup.profiles;
  inputs.insert(inputs.end(), {setup.executable, setup.launcher});
  inputs.insert(inputs.end(), setup.sources.begin(), setup.sources.end());
  inputs.insert(inputs.end(), setup.objects.begin(), setup.objects.end());
  inputs.insert(inputs.end(), setup.recordings.begin(), setup.recordings.end());
  for (const facts::TextInput& text : setup.texts) inputs.emplace_back(text.file);
  return inputs;
}

void protect_inputs(const Path& output, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) {
    if (host::same_file(output, input))
      throw InputError(fmt::format("writing {} would replace the input {}. Choose another place with -o",
                                   output.string(), input.string()));
  }
}

const checks::Check& check_named(const std::string& id) {
  if (const checks::Check* check = checks::find_check(findings::CheckId::read(id))) return *check;
  Strings near;
  for (const checks::Check& check : checks::all_checks()) {
    const auto is_in_id = [&](std::string_view word) { return word.size() > 3 && contains(check.id.name(), word); };
    if (std::ranges::any_of(split(lower(id), '-'), is_in_id) || check.id.name().starts_with(id.substr(0, 4)))
      near.emplace_back(check.id.name());
  }
  throw InputError(fmt::format("there is no check named \"{}\".{} \"fprofdoctor explain\" lists them all", id,
                               near.empty() ? "" : " Similar: " + listed(near) + "."));
}

}  // namespace fprofdoctor::cli
