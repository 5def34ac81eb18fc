#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "binary/image.hpp"
#include "host/environment.hpp"
#include "host/user_files.hpp"
#include "record/run_record.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

/// Keeps a run from writing over an earlier profile, and finds the ones that it wrote. docs/files.md has the design.
class ProfileKeeper {
 public:
  /// With a `scratch` folder, the program is the doctor's own build, and its profiles end up there. Throws InputError
  /// if an earlier profile cannot be kept.
  ProfileKeeper(const binary::Image& program, const host::Environment& environment, Path scratch,
                const std::function<void(std::string_view)>& tell);

  /// What to start in place of the program.
  [[nodiscard]] const Path& program() const { return program_; }
  [[nodiscard]] const host::Environment& environment() const { return environment_; }

  /// A traced process is about to run the program.
  void on_start(const Trace::Process& process);
  /// A traced process has written all that it will.
  void on_exit(int process, const Path& directory);
  void on_unwatched_end();
  /// Fills in where the run's profiles are, and where the earlier ones went.
  void collect(RunRecord& run);

 private:
  void redirect_by_prefix();
  void redirect_by_patch();
  void guard(const Path& file);
  void take(const Path& own);
  void take_all_in(const std::set<Path>& folders);
  void take_by_time(const Trace& trace);
  void take_by_process_number(Trace& trace);
  void release_copies();
  void note(const std::vector<host::KeptFile>& files);

  host::OwnMark mark_;
  Path program_;
  host::Environment environment_;
  Path scratch_;
  bool can_set_variables_;
  std::optional<std::string> users_prefix_;
  /// How the names of the run's files start; empty if the program cannot be given one.
  std::string own_prefix_;
  std::shared_ptr<void> turn_;
  std::map<Path, Path> copies_;
  std::map<Path, double> times_before_;
  /// For each place that the run meant to write to, where the last such file can be read.
  std::map<Path, Path> readable_at_;
  double started_ = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  std::set<int> writers_;
  RunRecord found_;
};

}  // namespace fprofdoctor::record
