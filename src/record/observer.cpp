#include "record/observer.hpp"

#include <algorithm>
#include <utility>

#include "host/files.hpp"

namespace fprofdoctor::record {

namespace {

constexpr std::size_t most_processes = 4096;
constexpr std::size_t most_threads = 256;

std::optional<int> rank_of(int process) {
  for (const std::string_view name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    const std::string rank = host::process_variable(process, name).value_or("");
    if (is_digits(rank) && rank.size() < 9) return std::stoi(rank);
  }
  return std::nullopt;
}

}  // namespace

Observer::Running& Observer::begin(int process) {
  Running& running = running_[process];
  const std::optional<std::string> prefix = host::process_variable(process, "GMON_OUT_PREFIX");
  running.seen = {.id = process,
                  .rank = rank_of(process),
                  .directory = host::proc_link(process, "cwd"),
                  .prefix = prefix.value_or(""),
                  .has_prefix = prefix.has_value()};
  running.threads = {process};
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
  if (!only_a_launcher && trace_.processes.size() < most_processes) {
    trace_.processes.push_back(std::move(running.seen));
  } else if (!only_a_launcher) {
    ++trace_.processes_left_out;
  }
  running_.erase(process);
}

Observer::Running* Observer::owner_of(int thread) {
  const auto found =
      std::ranges::find_if(running_, [&](const auto& entry) { return entry.second.threads.contains(thread); });
  return found == running_.end() ? nullptr : &found->second;
}

void Observer::on_exec(int process) {
  const bool is_program = host::same_file(host::proc_folder(process) / "exe", program_);
  if (const auto before = running_.find(process); before != running_.end()) {
    before->second.seen.replaced_by = host::proc_link(process, "exe").string();
    look_at(before->second);
    end(process);
  }
  if (is_program) begin(process);
}

void Observer::on_birth(int parent, int child) {
  Running* family = owner_of(parent);
  // A child can be gone before its parent's event is read.
  if (family == nullptr || host::proc_link(child, "exe").empty()) return;
  if (host::process_of_thread(child) != child) {
    family->threads.insert(child);
    family->seen.threads = std::max(family->seen.threads, family->threads.size());
    return;
  }
  if (family->children.empty()) family->children_since = family->age.seconds();
  family->children.insert(child);
  if (!running_.contains(child) && host::same_file(host::proc_folder(child) / "exe", program_))
    begin(child).seen.forked = true;
}

void Observer::on_tick(int thread, std::uint64_t address, const std::function<void()>& resume) {
  Running* running = owner_of(thread);
  if (running == nullptr) {
    resume();
    return;
  }
  const auto find_mapping = [&] {
    return std::ranges::find_if(running->mappings,
                                [&](const host::Mapping& each) { return address >= each.start && address < each.end; });
  };
  if (find_mapping() == running->mappings.end()) {
    running->mappings = host::code_mappings(thread);
    running->program_names.clear();
    for (const host::Mapping& mapping : running->mappings) {
      if (mapping.file.starts_with('/') && host::same_file(mapping.file, program_))
        running->program_names.insert(mapping.file);
    }
  }
  Trace::Site site;
  if (const auto mapping = find_mapping(); mapping != running->mappings.end() && !mapping->file.empty()) {
    using enum Trace::Site::Area;
    site = {mapping->file == "[vdso]" ? kernel_helper : library, mapping->file, address - mapping->base};
    if (running->program_names.contains(mapping->file)) site = {program, "", site.offset};
  }
  if (running->told_apart.size() < most_threads) running->told_apart.insert(thread);
  if (running->told_apart.contains(thread)) site.thread = thread;
  Trace::Ticks& ticks = running->seen.ticks_at[site];
  ++ticks.count;
  ++running->seen.ticks;
  running->sampled_threads.insert(thread);
  running->seen.sampled_threads = std::max(running->seen.sampled_threads, running->sampled_threads.size());
  // The rest can be read while the program goes on.
  resume();
  if (const std::optional<host::ProcessStatus> status = host::process_status(thread)) {
    ticks.kernel_seconds +=
        status->system_seconds - std::exchange(running->kernel_seconds_at_last_tick, status->system_seconds);
    running->seen.ignored_timer = running->seen.ignored_timer || status->ignores_timer;
  }
}

void Observer::look_at(Running& running) {
  Trace::Process& seen = running.seen;
  if (const Path directory = host::proc_link(seen.id, "cwd"); !directory.empty()) seen.directory = directory;
  const std::optional<host::ProcessStatus> status = host::process_status(seen.id);
  if (!status) return;
  seen.ending.user_seconds = status->user_seconds;
  seen.ending.system_seconds = status->system_seconds;
  seen.ignored_timer = seen.ignored_timer || status->ignores_timer;
  // The signal is also blocked while its handler runs, so this counts only after a stretch of work without ticks.
  if (seen.ending.cpu_seconds() - running.cpu_at_last_look < 0.05) return;
  seen.blocked_timer = seen.blocked_timer || (status->blocks_timer && seen.ticks == running.ticks_at_last_look);
  running.ticks_at_last_look = seen.ticks;
  running.cpu_at_last_look = seen.ending.cpu_seconds();
}

void Observer::look_around() {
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
  const Path directory = host::proc_link(thread, "cwd");
  if (!directory.empty()) keeper_.on_exit(thread, directory);
  Running* running = owner_of(thread);
  if (running == nullptr) return;
  running->seen.queued_seconds +=
      host::thread_times(host::proc_folder(running->seen.id) / "task" / std::to_string(thread)).queued;
  running->threads.erase(thread);
  running->sampled_threads.erase(thread);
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
