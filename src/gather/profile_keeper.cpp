#include "gather/profile_keeper.hpp"

#include <chrono>
#include <fstream>
#include <set>
#include <utility>

#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/scratch.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

namespace fs = std::filesystem;

constexpr const char* usual_profile = "gmon.out";

Path unused_backup_name() {
  for (unsigned number = 1;; ++number) {
    Path name = fmt::format("gmon-earlier-{}.out", number);
    if (std::error_code error; !fs::exists(fs::symlink_status(name, error))) return name;
  }
}

std::vector<Path> files_with_prefix(const std::string& prefix) {
  const Path pattern = prefix + ".";
  const std::string start = pattern.filename().string();
  std::vector<Path> files;
  for (const std::string& name : names_in(folder_of(pattern))) {
    if (name.starts_with(start) && is_digits(name.substr(start.size()))) files.push_back(pattern.parent_path() / name);
  }
  return files;
}

void add_profiles_below(const Path& folder, int depth, std::size_t& budget, std::vector<Path>& files) {
  for (const std::string& name : names_in(folder)) {
    if (budget == 0) return;
    --budget;
    if (name.starts_with('.') || !is_folder(folder / name)) continue;
    files.push_back((folder / name / usual_profile).lexically_normal());
    if (depth > 1) add_profiles_below(folder / name, depth - 1, budget, files);
  }
}

Path relative_to_here(const Path& file) {
  const Path relative = file.lexically_normal().lexically_relative(working_directory());
  return relative.empty() || relative.begin()->string() == ".." ? file : relative;
}

}  // namespace

ProfileKeeper::ProfileKeeper(const Environment& environment, bool leave_no_trace)
    : leave_no_trace_(leave_no_trace),
      started_(std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count()) {
  if (environment.has("GMON_OUT_PREFIX")) prefix_ = environment.get("GMON_OUT_PREFIX");
  std::error_code error;
  if (fs::is_regular_file(fs::symlink_status(usual_profile, error))) {
    // A copy leaves the program the same world as it has alone, a read-only file included.
    backup_ = unused_backup_name();
    if (leave_no_trace) {
      fs::rename(usual_profile, backup_, error);
    } else if (fs::copy_file(usual_profile, backup_, error)) {
      fs::last_write_time(backup_, fs::last_write_time(usual_profile, error), error);
    }
    if (error) {
      const std::string cause = error.message();
      fs::remove(std::exchange(backup_, {}), error);
      if (std::ofstream(usual_profile, std::ios::app))
        throw InputError(
            fmt::format("the run would overwrite gmon.out, and no copy can be kept: {}. Move it away first", cause));
    }
  }
  for (const Path& file : candidates({.untraced_because = "not yet run"}))
    times_before_[absolute_path(file)] = modified_time(file);
}

ProfileKeeper::~ProfileKeeper() {
  if (std::error_code error; leave_no_trace_ && !backup_.empty()) fs::rename(backup_, usual_profile, error);
}

std::vector<Path> ProfileKeeper::candidates(const Watch& watch) const {
  std::vector<Path> files{usual_profile};
  for (const Watch::Process& process : watch.processes) {
    files.push_back(process.directory / usual_profile);
    if (process.has_prefix) files.push_back(process.directory / fmt::format("{}.{}", process.prefix, process.id));
  }
  if (prefix_ && (!watch.traced() || watch.processes_left_out > 0))
    std::ranges::copy(files_with_prefix(*prefix_), std::back_inserter(files));
  if (std::size_t budget = 2000; !watch.traced()) add_profiles_below(".", 2, budget, files);
  return files;
}

bool ProfileKeeper::is_new(const Path& file) const {
  if (!is_file(file)) return false;
  const auto before = times_before_.find(absolute_path(file));
  if (before == times_before_.end()) return modified_time(file) > started_ - 2;
  // Some file systems keep whole seconds.
  const bool differs_from_copy =
      !backup_.empty() && same_file(file, usual_profile) && try_read_file(file) != try_read_file(backup_);
  return modified_time(file) != before->second || differs_from_copy;
}

void ProfileKeeper::collect(Run& run, const Path& scratch) {
  std::set<Path> seen;
  for (const Path& file : candidates(run.watch)) {
    if (is_new(file) && seen.insert(real_path(file)).second)
      run.written.push_back(relative_to_here(absolute_path(file)));
  }
  run.profiles = run.written;
  run.blocked_by = obstacle_to_writing(run.watch.processes.empty() ? usual_profile
                                                                   : run.watch.processes[0].directory / usual_profile);
  std::error_code error;
  if (!leave_no_trace_) {
    if (!backup_.empty() && is_file(usual_profile) && !is_new(usual_profile))
      fs::remove(std::exchange(backup_, {}), error);
    run.earlier_profile = backup_;
    return;
  }
  for (std::size_t i = 0; i < run.profiles.size(); ++i) {
    const Path folder = scratch / std::to_string(i);
    run.profiles[i] = folder / run.written[i].filename();
    fs::create_directory(folder, error);
    write_scratch_file(run.profiles[i], read_file(run.written[i]));
    fs::remove(run.written[i], error);
  }
}

}  // namespace fprofdoctor
