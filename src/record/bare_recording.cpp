#include "record/bare_recording.hpp"

#include <limits>
#include <utility>

#include "base/errors.hpp"
#include "binary/read_image.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/proc.hpp"
#include "host/user_files.hpp"
#include "profile/pprof/pprof.hpp"
#include "record/job_folder.hpp"
#include "record/recorder.hpp"
#include "record/recording.hpp"
#include "record/watch.hpp"

namespace fprofdoctor::record {

namespace {

/// A file that the user has named, or this rank's in the job's folder.
class Destination {
 public:
  /// Throws InputError.
  Destination(const BarePlan& plan, const Path& program) : file_(plan.place) {
    if (file_.empty()) file_ = plan.launch.is_batch ? usual_run_folder_of(program) : usual_recording_of(program);
    std::error_code error;
    is_claimed_ = plan.launch.is_one_of_many || host::is_folder(file_) ||
                  (file_.extension() != ".pprof" && !std::filesystem::exists(file_, error));
    if (is_claimed_) {
      file_ = claim_rank_file(file_, program.filename().string(), plan.launch);
    } else if (host::is_file(file_) && file_.extension() != ".pprof" && host::size_of(file_) > 0) {
      throw InputError(fmt::format("{} is in the way. Name a folder, or a file that ends in .pprof", file_.string()));
    } else if (const std::optional<host::Obstacle> obstacle = host::obstacle_to_writing(file_);
               obstacle && obstacle != host::Obstacle::link) {
      throw InputError(fmt::format("cannot write {}: {}", file_.string(), host::text_of(*obstacle)));
    }
  }

  /// A pipe can take only one.
  [[nodiscard]] bool takes_checkpoints() const {
    std::error_code error;
    return !std::filesystem::is_other(file_, error);
  }

  void save(Recording recording, BareResult& result) {
    if (is_claimed_) {
      host::renew_claimed_file({file_, profile::write_pprof(recording.profile)});
      result.saved_in = file_.parent_path();
      return;
    }
    last_saved_ = record::save(recording, file_, last_saved_);
    for (const std::string& notice : recording.notices) add_once(result.troubles, notice);
    if (!recording.file.empty()) result.saved_in = file_;
  }

  void give_up() const {
    if (is_claimed_) host::renew_claimed_file({file_, ""});
  }

 private:
  Path file_;
  bool is_claimed_ = false;
  std::string last_saved_;
};

/// A shell runs a script that lacks its #! line, and the kernel does not.
bool is_bare_script(const Path& file) {
  const std::string start = host::try_read_file(file, 128).value_or("");
  return host::host_shell == Shell::sh && file.has_parent_path() && host::is_startable(file) && !start.empty() &&
         !start.starts_with("#!") && !contains(start, std::string_view("\0", 1));
}

class BareRun {
 public:
  explicit BareRun(const BarePlan& plan)
      : plan_(plan),
        environment_(plan.process ? host::Environment::of(host::process_variables(*plan.process))
                                  : host::Environment::current()),
        words_(plan.process ? host::command_of(*plan.process) : plan.command),
        program_(plan.process ? host::executable_name(*plan.process)
                              : environment_.find(words_.at(0)).value_or(words_[0])) {}

  BareResult run() && {
    try {
      if (plan_.process ? !program_.empty() : host::is_file(program_)) destination_.emplace(plan_, program_);
    } catch (const InputError& error) {
      if (!plan_.launch.is_batch || plan_.process) throw;
      result_.troubles.push_back(fmt::format("the run is not recorded: {}", error.what()));
    }
    const Recorder::Checkpoint checkpoint = [this](Samples samples, double moment, host::Sampling way) {
      save(std::move(samples), way, {.wall_seconds = moment}, false);
    };
    Recorder recorder(plan_.process ? program_ : host::absolute_path(program_),
                      destination_ && destination_->takes_checkpoints() ? checkpoint : nullptr, {plan_.launch.rank});
    const bool was_watched = plan_.process ? join(*plan_.process, recorder) : start(recorder);
    if (was_watched) {
      save(recorder.finish(result_.execution.cpu_seconds()), recorder.way(), result_.execution, true);
    } else if (destination_) {
      destination_->give_up();
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] Strings arguments() const { return {words_.begin() + (words_.empty() ? 0 : 1), words_.end()}; }

  bool join(int process, Recorder& recorder) {
    const host::Stopwatch clock;
    try {
      host::watch_running(process, plan_.seconds.value_or(0), recorder);
    } catch (const InputError&) {
      if (destination_) destination_->give_up();
      throw;
    }
    result_.execution = {.ending = host::Execution::Ending::exited, .wall_seconds = clock.seconds()};
    return destination_.has_value();
  }

  [[nodiscard]] std::optional<host::Untraced> objection() const {
    return objection_to_tracing(binary::try_read_image(program_).value_or(binary::Image{.path = program_}),
                                {.runner = {words_[0]}, .environment = environment_});
  }

  bool start(Recorder& recorder) {
    const host::Command command{
        .words = is_bare_script(program_) ? Strings{"/bin/sh", program_.string()} + arguments() : words_,
        .environment = environment_,
        .deadline_seconds = plan_.seconds.value_or(std::numeric_limits<double>::infinity()),
        .output = host::Output::untouched};
    const host::TracedRun traced =
        host::run_traced(command, destination_ ? objection() : host::Untraced::would_disturb, recorder);
    result_.execution = traced.execution;
    if (traced.execution.ending == host::Execution::Ending::not_started) {
      result_.troubles.push_back(fmt::format("{} {}", words_[0], traced.execution.how_it_ended()));
      return false;
    }
    if (!traced.untraced || recorder.way() == host::Sampling::perf_events_alone) return true;
    if (destination_) result_.troubles.push_back("the run is not recorded, since " + text_of(*traced.untraced));
    return false;
  }

  /// Whatever goes wrong here, the program's own ending stands.
  void save(Samples samples, host::Sampling way, const host::Execution& execution, bool is_finished) {
    const Rank& rank = plan_.launch.rank;
    for (SampledThread& thread : samples.threads) {
      if (rank.number && !(plan_.process && thread.rank)) thread.rank = rank.number;
    }
    if (rank.number) samples.ranks = 0;
    run_ = {.execution = execution,
            .trace = {.samples = std::move(samples), .sampling = way},
            .is_finished = is_finished,
            .libraries = run_.libraries};
    try {
      Recording recording = make_recording(run_, nullptr, nullptr, {plan_.with_source, arguments(), environment_});
      if (rank.number) recording.profile.run.ranks = rank.of;
      // One process of a job that is under way is all that was asked for.
      if (plan_.process) recording.profile.run.missing_ranks.clear();
      if (const profile::Profile::Run& facts = recording.profile.run;
          is_finished && (!facts.remote_starters.empty() || !facts.missing_ranks.empty()))
        result_.troubles.emplace_back("some ranks are not in it: put \"fprofdoctor record --\" after srun or mpirun");
      if (destination_) destination_->save(std::move(recording), result_);
    } catch (const std::exception& fault) {
      if (is_finished) result_.troubles.push_back(fmt::format("the end of the run is not saved: {}", fault.what()));
    }
  }

  const BarePlan& plan_;
  host::Environment environment_;
  Strings words_;
  Path program_;
  std::optional<Destination> destination_;
  RunRecord run_;
  BareResult result_;
};

}  // namespace

BareResult record_bare(const BarePlan& plan) { return BareRun(plan).run(); }

}  // namespace fprofdoctor::record
