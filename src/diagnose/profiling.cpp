#include "diagnose/profiling.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/shell.hpp"
#include "binary/module.hpp"
#include "checks/rule.hpp"
#include "diagnose/build_report.hpp"
#include "diagnose/cures/advice.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/judge.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/next_steps.hpp"
#include "diagnose/targets/ranks_elsewhere.hpp"
#include "diagnose/targets/stand_in.hpp"
#include "diagnose/targets/users_run.hpp"
#include "facts/differences.hpp"
#include "facts/neighbours.hpp"
#include "facts/project_build.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/to_profile.hpp"
#include "gprof/model/distortion.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "host/stopwatch.hpp"
#include "profile/baseline.hpp"
#include "profile/inlining.hpp"
#include "profile/selection.hpp"
#include "record/ranks.hpp"
#include "record/recording.hpp"
#include "record/source_text.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// Findings become remarks too, for the formats that have no other place for them.
void add_findings(JudgedProfile& judged, const std::vector<Finding>& findings) {
  Strings remarks;
  for (const Finding& finding : findings) {
    const std::string remark = finding.profile_remark.value_or(finding.summary);
    if (!remark.empty() && !finding.is_about_speed()) remarks.push_back(fmt::format("{}  [{}]", remark, finding.id));
    judged.findings.push_back(finding);
  }
  judged.table.remarks = remarks + judged.table.remarks;
}

/// What makes even the corrected profile doubtful.
std::vector<Finding> doubts_about(const Facts& facts) {
  std::vector<checks::Check> checks = checks::all_checks();
  std::erase_if(checks, [](const checks::Check& check) { return !check.rule.qualifies_profile; });
  // What is wrong with the data comes before what is wrong with the build.
  std::ranges::stable_partition(checks, [](const checks::Check& check) { return check.area == "data"; });
  return judge(facts, checks).findings;
}

Profiled from_recording(profile::Profile recorded, const ProfileRequest& request) {
  if (!request.setup.records_source) recorded.source_text = recorded.listing = {};
  if (request.rank) recorded = profile::only_rank(std::move(recorded), *request.rank);
  profile::ProfileTable table = profile::table_of(recorded, request.by_line);
  return {{std::move(table)}, std::move(recorded)};
}

Profiled from_gmon(const Investigation& facts, const ProfileRequest& request) {
  require_fitting_data(facts);
  if (request.rank)
    throw InputError("--rank needs a recording: gmon.out does not know its rank. Name that rank's file alone");
  if (request.by_line && facts.find<binary::LineTable>() == nullptr) {
    throw InputError(
        fmt::format("{} has no line information. Compile it with -g and run it again, or leave out --lines",
                    facts.setup().executable.string()));
  }
  if (request.by_line) facts.need<binary::Scopes>();
  const auto& module = facts.need<binary::Module>();
  profile::Profile profile = facts.need<profile::Profile>();
  gprof::add_names(profile, module);
  if (facts.need<gprof::Fits>().first(gprof::Fit::Kind::shifted))
    profile.remarks.emplace_back("The program was moved when it ran. That is undone here; gprof gets every row wrong.");
  if (const std::optional<Path> recording = newer_recording(facts.setup()))
    profile.remarks.push_back(fmt::format("A newer recording has the time in libraries too: fprofdoctor profile {}",
                                          shell_word(file_argument(recording->string()))));
  if (facts.setup().records_source) record::add_source_text(profile, 0, module);
  profile::ProfileTable table = profile::table_of(profile, request.by_line);
  const auto* distortion = facts.find<gprof::Distortion>();
  gprof::mark_gprof_errors(table, distortion != nullptr ? *distortion : gprof::Distortion(), module);
  JudgedProfile judged{std::move(table)};
  add_findings(judged, doubts_about(facts));
  profile.remarks = judged.table.remarks;
  return {std::move(judged), std::move(profile), facts.need<gprof::GmonFiles>().first_damaged() != nullptr};
}

/// No run is spent that is known to give nothing.
void require_a_way_to_profile(const Investigation& facts) {
  const auto& image = facts.need<binary::Image>();
  if (image.is_library)
    throw InputError(fmt::format("{} is a library. Name the program that uses it", image.path.string()));
  const std::optional<host::Untraced> objection = record::objection_to_tracing(image, plan_of_run(facts, {}));
  const bool is_hopeless = objection && (objection != host::Untraced::has_leak_checker || !host::allows_perf_events());
  if (is_hopeless && facts.need<binary::Instrumentation>().linked == binary::Known::no) {
    throw InputError(fmt::format("{} cannot be recorded, since {}. Build it with -pg, and its gmon.out is read instead",
                                 image.path.string(), text_of(*objection)));
  }
}

Profiled from_run(const record::RunRecord& run, const record::Recording& recording, const ProfileRequest& request) {
  for (const std::string& notice : recording.notices) host::print_message(notice);
  if (!recording.file.empty()) host::print_message(fmt::format("the run is saved as {}", recording.file.string()));
  Profiled loaded = from_recording(recording.profile, request);
  loaded.run_failed = run.failed();
  return loaded;
}

Profiled record_script(const Setup& setup, const ProfileRequest& request, const toolchain::Context& context) {
  const record::RunRecord run = record::watch({.path = setup.launcher}, plan_of_script(setup, context));
  for (const std::string& notice : run.notices) host::print_message(notice);
  if (run.execution.ending == host::Execution::Ending::not_started)
    throw InputError(fmt::format("{} {}", setup.launcher.string(), run.execution.how_it_ended()));
  if (!run.trace.recorded())
    throw InputError(fmt::format("{} has run, but could not be recorded, since {}", setup.launcher.string(),
                                 text_of(*run.trace.untraced)));
  record::Recording recording = recording_of(run, setup, context.environment, nullptr, nullptr);
  if (!setup.recording.empty()) record::save(recording, setup.recording, run.checkpoint);
  return from_run(run, recording, request);
}

Profiled run_and_record(Setup setup, const ProfileRequest& request, toolchain::Context& context) {
  request.before_run(setup);
  host::show_progress("recording the run; Ctrl-C ends it early, and still shows the profile");
  const bool is_elsewhere = record::starts_ranks_elsewhere(setup.runner, context.environment);
  const auto elsewhere = [&](const binary::Image& program, const record::WatchPlan& plan) {
    const auto [run, recording] = record_ranks_elsewhere(setup, program, plan);
    return from_run(run, recording, request);
  };
  if (setup.executable.empty()) {
    return is_elsewhere ? elsewhere({.path = setup.launcher}, plan_of_script(setup, context))
                        : record_script(setup, request, context);
  }
  const Investigation facts(setup, context);
  require_a_way_to_profile(facts);
  const auto& image = facts.need<binary::Image>();
  if (const record::WatchPlan plan = plan_of_run(facts, {}); is_elsewhere && !record::objection_to_tracing(image, plan))
    return elsewhere(image, plan);

  const auto& run = facts.need<record::RunRecord>();
  for (const std::string& notice : run.notices) host::print_message(notice);
  const std::optional<host::Untraced> untraced = run.trace.untraced;
  if (!run.trace.recorded() && facts.find<gprof::GmonFiles>() != nullptr) {
    Profiled loaded = from_gmon(facts, request);
    loaded.judged.table.remarks.insert(
        loaded.judged.table.remarks.begin(),
        fmt::format("This is gmon.out, without the time in libraries: the run could not be recorded, since {}.",
                    text_of(*untraced)));
    loaded.run_failed = run.failed();
    if (run.failed())
      loaded.judged.table.remarks.insert(loaded.judged.table.remarks.begin(),
                                         fmt::format("The program {}.", run.execution.how_it_ended()));
    return loaded;
  }
  return from_run(run, facts.need<record::Recording>(), request);
}

Profiled build_and_record(Setup setup, const Setup& building, const ProfileRequest& request,
                          toolchain::Context& context) {
  const auto investigation = std::make_shared<const Investigation>(building, context);
  const Investigation& built = *investigation;
  const host::Stopwatch clock;
  const Report report = report_on_build(built);
  const double build_seconds = clock.seconds();
  if (report.programs.empty()) return {.failed_build = report};
  for (const std::string& choice : report.choices) host::print_message(choice);
  const auto& build = built.need<ProjectBuild>();
  setup.executable = built.target().program(built);
  setup.built = {build.folder, build.copy, build.aim == project::Aim::gprof};
  setup.variables = build.search_paths;
  setup.project.ways = {build.project};
  const bool was_chosen = build.programs.size() > 1 && building.project.program.empty();
  host::print_message(fmt::format(
      "running {}{}", setup.executable.filename().string(),
      was_chosen ? fmt::format(", one of {} programs; --program chooses another", build.programs.size()) : ""));
  if (setup.tries_cures) setup.first_run = prepare_for_further_runs();
  Profiled loaded = run_and_record(setup, request, context);
  loaded.project = {investigation, setup, build_seconds, loaded.run_failed};
  // Many programs end well at once when they lack an argument.
  if (loaded.run_failed || loaded.judged.table.samples == 0)
    host::print_lines(keep_build(build, {setup.executable}, setup));
  return loaded;
}

/// It needs no hot code, and so also serves a run that is too short, or has no recording.
void add_lack_of_optimisation(JudgedProfile& judged, const BuiltRun& project) {
  std::optional<Finding> finding = lack_of_optimisation(project.run.executable, *project.built);
  if (!finding) return;
  const auto reason = std::ranges::find(judged.findings, id::hot_code_unoptimized, &Finding::id);
  if (reason != judged.findings.end()) {
    reason->evidence.push_back(finding->fixes[0].summary + ".");
    return;
  }
  finding->remark_with_fix();
  add_findings(judged, {*finding});
}

Profiled load(const ProfileRequest& request, toolchain::Context& context) {
  if (request.build) return build_and_record(request.setup, *request.build, request, context);
  if (request.setup.run) return run_and_record(request.setup, request, context);
  if (request.setup.recorded.profile) return from_recording(*request.setup.recorded.profile, request);
  return from_gmon(Investigation(request.setup, context), request);
}

}  // namespace

void require_fitting_data(const Investigation& facts) {
  const auto& files = facts.need<gprof::GmonFiles>().files;
  const auto& fits = facts.need<gprof::Fits>();
  const std::string program = facts.setup().executable.string();
  if (const std::optional<std::size_t> foreign = fits.first(gprof::Fit::Kind::foreign)) {
    const std::optional<Path>& writer = facts.need<Neighbours>().writer;
    throw InputError(fmt::format("{} was not written by this build of {}: {}{}", files[*foreign].path.string(), program,
                                 replace_all(join(fits.of_file[*foreign].objections, "; "), "   ", " "),
                                 writer ? ". It fits " + writer->string() : ""));
  }
  if (!fits.any_usable()) {
    const std::optional<gprof::Damage>& damage = files[0].gmon.damage;
    throw InputError(fmt::format("{} {}, and nothing in it can be used. Run {} again", files[0].path.string(),
                                 damage ? damage->what : "has no records", program));
  }
  const auto differs = [&](const gprof::GmonFile& file) {
    return !file.gmon.histograms.empty() && !files[0].gmon.histograms.empty() && file.gmon.rate != files[0].gmon.rate;
  };
  if (const auto other = std::ranges::find_if(files, differs); other != files.end()) {
    throw InputError(fmt::format("{} was sampled at {} Hz and {} at {} Hz, so they cannot be added",
                                 files[0].path.string(), files[0].gmon.rate, other->path.string(), other->gmon.rate));
  }
}

Profiled profile_of(const ProfileRequest& request, const std::optional<ProfileRequest>& baseline,
                    toolchain::Context& context) {
  // First, since a run may move it aside, and must not be spent if it cannot be read.
  std::optional<Profiled> before = baseline ? std::optional(load(*baseline, context)) : std::nullopt;
  Profiled now = load(request, context);
  if (now.failed_build) return now;
  const auto whole = std::make_shared<profile::Profile>(std::move(now.profile));
  Setup finished{.recorded = {whole}, .tries_cures = now.project && now.project->run.tries_cures};
  if (before) {
    const bool are_recordings =
        whole->source == profile::Profile::Source::recording && before->profile.source == whole->source;
    if (are_recordings)
      before->judged.table = profile::table_of(profile::inlined_like(before->profile, *whole), request.by_line);
    profile::compare_with(now.judged.table, before->judged.table);
    now.judged.table.differences = differences_between(before->profile, *whole);
    finished.recorded.baseline = std::make_shared<profile::Profile>(std::move(before->profile));
  }
  add_findings(now.judged, in_reading_order(judge(Investigation(finished, context), checks::all_checks()).findings));
  if (now.project) add_lack_of_optimisation(now.judged, *now.project);
  now.interrupted_by = advise_on_speed(now.judged, now.project ? &*now.project : nullptr);
  now.profile = std::move(*whole);
  return now;
}

}  // namespace fprofdoctor::diagnose
