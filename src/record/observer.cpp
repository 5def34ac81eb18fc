#include "record/observer.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "host/files.hpp"
#include "host/proc.hpp"
#include "record/ranks.hpp"

namespace fprofdoctor::record {

namespace {

constexpr std::size_t most_processes = 16384;

/// A runtime starts threads of its own, which do next to nothing.
std::size_t busy_threads(const std::map<int, double>& seconds) {
  const double most = std::ranges::max(seconds | std::views::values);
  return static_cast<std::size_t>(std::ranges::count_if(
      seconds | std::views::values, [&](double each) { return each == most || (each >= 0.03 && 5 * each >= most); }));
}

}  // namespace

Observer::Running& Observer::begin(int process) {
  Running& running = running_[process];
  const host::Environment variables = host::Environment::of(host::process_variables(process));
  running.seen = {.id = process,
                  .rank = rank_in(variables).number,
                  .directory = host::working_folder_of(process),
                  .prefix = variables.get("GMON_OUT_PREFIX"),
                  .has_prefix = variables.has("GMON_OUT_PREFIX")};
  running.threads = {process};
  process_of_[process] = process;
  keeper_.on_start(running.seen);
  return running;
}

void Observer::end(int process) {
  Running& running = running_.at(process);
  running.seen.ended = trace_.processes.size();
  running.seen.ending.wall_seconds = running.age.seconds();
  if (!running.children.empty()) running.seen.children_seconds += running.age.seconds() - running.children_since;
  // A copy that only starts another program, as system() makes, is no run of this one.
  const bool only_a_launcher = running.seen.forked && !running.seen.replaced_by.empty();
  if (!only_a_launcher && trace_.processes.size() < most_processes) trace_.processes.push_back(std::move(running.seen));
  for (const int thread : running.threads) process_of_.erase(thread);
  running_.erase(process);
}

Observer::Running* Observer::owner_of(int thread) {
  const auto found = process_of_.find(thread);
  return found == process_of_.end() ? nullptr : &running_.at(found->second);
}

void Observer::on_exec(int process) {
  const bool is_program = host::same_file(host::executable_of(process), program_);
  if (host::gains_rights(host::executable_of(process)))
    add_once(trace_.lost_rights, host::executable_name(process).string());
  if (const auto before = running_.find(process); before != running_.end()) {
    before->second.seen.replaced_by = host::executable_name(process).string();
    before->second.seen.queued_seconds += host::thread_times(process).queued;
    look_at(before->second);
    end(process);
  }
  if (is_program) begin(process);
}

void Observer::on_birth(int child) {
  const auto [process, parent] = host::lineage_of(child);
  if (const auto found = running_.find(process == child ? parent : process); found != running_.end()) {
    Running& family = found->second;
    family.started_something = true;
    if (process != child) {
      family.threads.insert(child);
      process_of_[child] = process;
      ++family.seen.threads_started;
      family.seen.threads = std::max(family.seen.threads, family.threads.size());
      return;
    }
    if (family.children.empty()) family.children_since = family.age.seconds();
    family.children.insert(child);
  }
  if (process == child && host::same_file(host::executable_of(child), program_)) begin(child).seen.forked = true;
}

bool Observer::on_tick(const host::Tick& tick, const std::function<void()>& /*resume*/) {
  Running* running = owner_of(tick.thread);
  if (running == nullptr) return false;
  Trace::Process& seen = running->seen;
  if (tick.source != host::Tick::Source::programs_timer) {
    running->sampled_seconds[tick.thread] += tick.seconds;
    if (seen.sampled_threads < running->sampled_seconds.size())
      seen.sampled_threads = std::max(seen.sampled_threads, busy_threads(running->sampled_seconds));
    return false;
  }
  if (seen.ticks++ == 0) {
    running->code = host::code_mappings(tick.thread);
    std::erase_if(running->code, [name = host::executable_name(tick.thread).string()](const host::Mapping& each) {
      return each.file != name;
    });
  }
  if (std::ranges::any_of(running->code, [&](const host::Mapping& each) { return each.holds(tick.address); }))
    ++seen.ticks_in_program;
  return false;
}

void Observer::look_at(Running& running) const {
  Trace::Process& seen = running.seen;
  if (const Path directory = host::working_folder_of(seen.id); !directory.empty()) seen.directory = directory;
  const std::optional<host::ProcessStatus> status = host::process_status(seen.id);
  if (!status) return;
  seen.ending.user_seconds = status->user_seconds;
  seen.ending.system_seconds = status->system_seconds;
  seen.ignored_timer = seen.ignored_timer || status->ignores_timer;
  if (std::set<unsigned> cores = seen.rank ? host::allowed_cores(seen.id) : std::set<unsigned>(); !cores.empty())
    seen.cores = std::move(cores);
  // The signal is also blocked while its handler runs, and while a thread is started. So this counts only after a
  // stretch of work with neither.
  if (seen.ending.cpu_seconds() - running.cpu_at_last_look < 0.05) return;
  const bool was_quiet = !std::exchange(running.started_something, false) && seen.ticks == running.ticks_at_last_look;
  // Without ptrace no tick tells of the handler, so two looks must agree.
  const bool is_lasting = std::exchange(running.blocked_at_last_look, status->blocks_timer) || sees_ticks_;
  seen.blocked_timer = seen.blocked_timer || (status->blocks_timer && was_quiet && is_lasting);
  running.ticks_at_last_look = seen.ticks;
  running.cpu_at_last_look = seen.ending.cpu_seconds();
}

void Observer::look_around() {
  if (since_look_.seconds() < std::clamp(age_.seconds() / 3, 0.09, 1.0)) return;
  since_look_ = {};
  for (auto& [id, running] : running_) look_at(running);
}

void Observer::note_child_gone(int child) {
  for (auto& [id, running] : running_) {
    if (running.children.erase(child) > 0 && running.children.empty())
      running.seen.children_seconds += running.age.seconds() - running.children_since;
  }
}

void Observer::on_exiting(int thread, const host::Execution& ending) {
  note_child_gone(thread);
  const Path directory = host::working_folder_of(thread);
  if (!directory.empty()) keeper_.on_exit(thread, directory);
  Running* running = owner_of(thread);
  if (running == nullptr) return;
  running->seen.queued_seconds += host::thread_times(thread).queued;
  running->sampled_seconds.erase(thread);
  running->threads.erase(thread);
  process_of_.erase(thread);
  if (!directory.empty()) running->seen.directory = directory;
  if (!running->threads.empty()) return;
  host::Execution& seen = running->seen.ending;
  std::tie(seen.ending, seen.code, seen.reason) = std::tie(ending.ending, ending.code, ending.reason);
  look_at(*running);
  end(running->seen.id);
}

std::vector<int> Observer::running_processes() const {
  std::vector<int> ids;
  ids.reserve(running_.size());
  for (const auto& [id, running] : running_) ids.push_back(id);
  return ids;
}

Trace Observer::finish() && {
  while (!running_.empty()) end(running_.begin()->first);
  std::ranges::stable_sort(trace_.processes, {},
                           [](const Trace::Process& process) { return std::pair(process.rank, process.forked); });
  return std::move(trace_);
}

}  // namespace fprofdoctor::record
