#include "cli/profile_inputs.hpp"

#include <algorithm>
#include <functional>

#include "base/errors.hpp"
#include "base/limits.hpp"
#include "base/shell.hpp"
#include "binary/module.hpp"
#include "checks/rule.hpp"
#include "cli/common.hpp"
#include "diagnose/build_report.hpp"
#include "diagnose/inputs/inputs.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/judge.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/next_steps.hpp"
#include "diagnose/targets/users_run.hpp"
#include "facts/project_build.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/to_profile.hpp"
#include "gprof/model/distortion.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "profile/pprof/pprof.hpp"
#include "profile/selection.hpp"
#include "record/recording.hpp"
#include "record/source_text.hpp"
#include "report/formats.hpp"
#include "toolchain/find_tool.hpp"

namespace fprofdoctor::cli {

namespace {

/// What makes even the corrected profile doubtful.
Strings remarks_on(const facts::Facts& facts) {
  std::vector<checks::Check> checks = checks::all_checks();
  std::erase_if(checks, [](const checks::Check& check) { return !check.rule.qualifies_profile; });
  // What is wrong with the data comes before what is wrong with the build.
  std::ranges::stable_partition(checks, [](const checks::Check& check) { return check.area == "data"; });
  Strings remarks;
  for (const findings::Finding& finding : diagnose::judge(facts, checks).findings) {
    const std::string remark = finding.profile_remark.value_or(finding.summary);
    if (!remark.empty()) remarks.push_back(fmt::format("{}  [{}]", remark, finding.id));
  }
  return remarks;
}

bool is_recording(const std::string& file) {
  return host::is_file(file) &&
         (file.ends_with(".pprof") || profile::looks_like_pprof(host::try_read_file(file, 2).value_or("")));
}

LoadedTable table_of_recording(profile::Profile recorded, const ProfileOptions& options) {
  if (options.no_source) recorded.source_text.clear();
  if (options.rank) recorded = profile::only_rank(std::move(recorded), *options.rank);
  profile::ProfileTable table = profile::table_of(recorded, options.lines);
  return {std::move(table), std::move(recorded)};
}

LoadedTable table_of_gmon(const diagnose::Investigation& facts, const ProfileOptions& options) {
  require_fitting_data(facts);
  if (options.rank)
    throw InputError("--rank needs a recording: gmon.out does not know its rank. Name that rank's file alone");
  if (options.lines && facts.find<binary::LineTable>() == nullptr) {
    throw InputError(
        fmt::format("{} has no line information. Compile it with -g and run it again, or leave out --lines",
                    facts.setup().executable.string()));
  }
  if (options.lines) facts.need<binary::Scopes>();
  const auto& module = facts.need<binary::Module>();
  profile::Profile profile = facts.need<profile::Profile>();
  gprof::add_names(profile, module);
  profile.remarks = remarks_on(facts);
  if (facts.need<gprof::Fits>().first(gprof::Fit::Kind::shifted))
    profile.remarks.emplace_back("The program was moved when it ran. That is undone here; gprof gets every row wrong.");
  if (const std::optional<Path> recording = diagnose::newer_recording(facts.setup()))
    profile.remarks.push_back(fmt::format("A newer recording has the time in libraries too: fprofdoctor profile {}",
                                          shell_word(file_argument(recording->string()))));
  if (!options.no_source) record::add_source_text(profile, 0, module.image());
  profile::ProfileTable table = profile::table_of(profile, options.lines);
  const auto* distortion = facts.find<gprof::Distortion>();
  gprof::mark_gprof_errors(table, distortion != nullptr ? *distortion : gprof::Distortion(), module);
  return {std::move(table), std::move(profile), facts.need<gprof::GmonFiles>().first_damaged() != nullptr};
}

/// No run is spent that is known to give nothing.
void require_a_way_to_profile(const diagnose::Investigation& facts) {
  const auto& image = facts.need<binary::Image>();
  if (image.is_library)
    throw InputError(fmt::format("{} is a library. Name the program that uses it", image.path.string()));
  const std::optional<host::Untraced> objection = record::objection_to_tracing(image, diagnose::plan_of_run(facts, {}));
  if (objection && facts.need<binary::Instrumentation>().linked == binary::Known::no) {
    throw InputError(fmt::format("{} cannot be recorded, since {}. Build it with -pg, and its gmon.out is read instead",
                                 image.path.string(), text_of(*objection)));
  }
}

LoadedTable run_and_record(facts::Setup setup, const ProfileOptions& options, toolchain::Context& context) {
  protect_inputs(options.output, inputs_of(setup));
  choose_recording(options.run, options.output, setup);
  const diagnose::Investigation facts(setup, context);
  require_a_way_to_profile(facts);

  const auto& run = facts.need<record::RunRecord>();
  for (const std::string& notice : run.notices) host::print_message(notice);
  const std::optional<host::Untraced> untraced = run.trace.untraced;
  if (untraced && facts.find<gprof::GmonFiles>() != nullptr) {
    LoadedTable loaded = table_of_gmon(facts, options);
    loaded.table.remarks.insert(
        loaded.table.remarks.begin(),
        fmt::format("This is gmon.out, without the time in libraries: the run could not be recorded, since {}.",
                    text_of(*untraced)));
    loaded.run_failed = run.failed();
    if (run.failed())
      loaded.table.remarks.insert(loaded.table.remarks.begin(),
                                  fmt::format("The program {}.", run.execution.how_it_ended()));
    return loaded;
  }
  const auto& recording = facts.need<record::Recording>();
  for (const std::string& notice : recording.notices) host::print_message(notice);
  if (!recording.file.empty()) host::print_message(fmt::format("the run is saved as {}", recording.file.string()));
  LoadedTable loaded = table_of_recording(recording.profile, options);
  loaded.run_failed = run.failed();
  return loaded;
}

LoadedTable build_and_record(facts::Setup setup, const ProfileOptions& options, toolchain::Context& context) {
  facts::Setup building = setup_for_project(options.inputs.at(0), options.project);
  building.run = true;
  building.runner = setup.runner;
  building.arguments = setup.arguments;
  building.project.aim = options.count_calls ? project::Aim::gprof : project::Aim::recording;
  const diagnose::Investigation built(building, context);
  const findings::Report report = diagnose::report_on_build(built);
  if (report.programs.empty()) return {.failed_build = report};
  for (const std::string& choice : report.choices) host::print_message(choice);
  const auto& build = built.need<facts::ProjectBuild>();
  setup.executable = built.target().program(built);
  setup.built = {build.folder, build.copy, build.aim == project::Aim::gprof};
  setup.variables = build.search_paths;
  setup.project.ways = {build.project};
  const bool was_chosen = build.programs.size() > 1 && options.project.program.empty();
  host::print_message(fmt::format(
      "running {}{}", setup.executable.filename().string(),
      was_chosen ? fmt::format(", one of {} programs; --program chooses another", build.programs.size()) : ""));
  LoadedTable loaded = run_and_record(setup, options, context);
  // Many programs end well at once when they lack an argument.
  if (loaded.run_failed || loaded.table.samples == 0)
    host::print_lines(diagnose::keep_build(build, {setup.executable}, setup));
  if (const std::optional<findings::Finding> finding = diagnose::lack_of_optimisation(setup.executable, built)) {
    loaded.table.remarks.insert(loaded.table.remarks.begin() + (loaded.run_failed ? 1 : 0),
                                fmt::format("{}. {}  [{}]", finding->summary, finding->fixes[0].summary, finding->id));
  }
  return loaded;
}

}  // namespace

LoadedTable table_from_files(const Strings& inputs, const ProfileOptions& options) {
  Strings recordings = inputs;
  std::erase_if(recordings, std::not_fn(is_recording));
  if (recordings.size() > 1)
    throw InputError(fmt::format("{} are each a recording. Name one, and another with --baseline", listed(recordings)));
  if (!recordings.empty()) {
    protect_inputs(options.output, {inputs.begin(), inputs.end()});
    host::refuse_if_larger(recordings[0], largest_recording, "a recording");
    return table_of_recording(profile::read_pprof(host::read_file(recordings[0]), recordings[0]), options);
  }
  facts::Setup setup = setup_for_data(inputs, options.gprof);
  // A viewer shows whatever lines there are.
  setup.wants_lines = options.lines || report::format_named(options.format).write_profile == nullptr;
  protect_inputs(options.output, inputs_of(setup));
  toolchain::Context context{.show_step = host::show_step};
  return table_of_gmon(diagnose::Investigation(setup, context), options);
}

LoadedTable table_from_run(const ProfileOptions& options) {
  toolchain::Context context{.show_step = host::show_step, .tell = host::print_message};
  facts::Setup setup{.gprof = toolchain::command_from(options.gprof, context.environment),
                     .compile_flags = {"-g"},
                     .link_flags = {"-g"},
                     .records_source = !options.no_source,
                     .wants_lines = options.lines};
  take_run_options(options.run, options.output, context.environment, setup);
  if (options.build) return build_and_record(std::move(setup), options, context);
  for (const std::string& choice : diagnose::take_inputs(options.inputs, setup)) host::print_message(choice);
  if (setup.executable.empty())
    throw InputError(setup.project.ways.empty()
                         ? "--run needs a program. Build it with -g, and name that file"
                         : "--run needs a program. Add --build, and a copy of the project is built");
  return run_and_record(std::move(setup), options, context);
}

}  // namespace fprofdoctor::cli
