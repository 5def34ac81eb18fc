#include "record/recorder.hpp"

#include <algorithm>
#include <utility>

#include "binary/library_routines.hpp"
#include "record/ranks.hpp"

namespace fprofdoctor::record {

namespace {

/// A longer time between two looks means that the doctor itself was stopped.
constexpr double longest_look = 0.5;
constexpr double briefest_with_cores = 0.01;
constexpr double length_of_a_batch = 0.001;

bool is_asleep(int thread) { return host::thread_status(thread).value_or(host::ProcessStatus()).is_asleep; }

}  // namespace

void Recorder::begin(int process, int parent, int living_thread) {
  processes_.erase(process);
  Process& begun = processes_.try_emplace(process, samples_.code).first->second;
  begun.parent = parent;
  begun.threads = {process};
  threads_[process] = {process};
  const Path& executable = begun.executable = host::executable_name(living_thread);
  begun.is_systems_tool = starts_with_any(executable.string(), {"/bin/", "/usr/bin/"});
  const std::string program = executable.filename().string();
  const Rank rank = rank_in(host::Environment::of(host::process_variables(living_thread)));
  samples_.ranks = std::max(samples_.ranks, rank.of);
  if (is_remote_starter(program)) add_once(samples_.remote_starters, program);
  converter_.take(ProgramBegan{process, clock_.seconds(), program, rank.number});
}

void Recorder::note_cores(int thread) {
  const host::ThreadTimes times = host::thread_times(thread);
  if (times.running < briefest_with_cores) return;
  const std::set<unsigned> cores = host::allowed_cores(thread);
  converter_.take(CoresNoted{thread, times.queued, {cores.begin(), cores.end()}});
}

void Recorder::note_cores_and_paging() {
  for (const auto& [id, thread] : threads_) note_cores(id);
  for (auto& [id, process] : processes_) process.note_paging(*process.threads.begin());
}

void Recorder::end(int thread, bool goes_on) {
  const auto ended = threads_.extract(thread);
  if (!ended) return;
  note_cores(thread);
  const std::optional<double> told = ended.mapped().last_clock;
  converter_.take(ThreadEnded{thread, clock_.seconds(), told ? *told : host::thread_times(thread).running, goes_on});
  Process& process = processes_.at(ended.mapped().process);
  process.stacks.forget(thread);
  process.threads.erase(thread);
  if (!process.threads.empty()) return;
  // After an exec, the peak is that of the new program.
  if (!goes_on) process.note_paging(thread);
  if (!goes_on) samples_.paging += process.paging;
  processes_.erase(ended.mapped().process);
}

void Recorder::on_exec(int process) {
  const auto before = processes_.find(process);
  for (const int thread : before == processes_.end() ? std::set<int>() : before->second.threads)
    end(thread, thread == process);
  begin(process, host::lineage_of(process).parent, process);
}

void Recorder::on_birth(int child) {
  const auto [process, parent] = host::lineage_of(child);
  const bool has_outlived_first = hears_late() && process != child && !processes_.contains(process);
  if (process == child || has_outlived_first) begin(process, parent, child);
  const auto family = processes_.find(process);
  if (process == child || family == processes_.end()) return;
  family->second.threads.insert(child);
  threads_[child] = {process};
  converter_.take(ThreadBegan{child, process, clock_.seconds()});
  if (!has_outlived_first) return;
  on_found(process);
  end(process, false);
}

void Recorder::on_found(int thread) { converter_.take(ThreadFound{thread, host::thread_times(thread).running}); }

void Recorder::on_unsampled(int thread, host::Unsampled what, double seconds) {
  converter_.take(Missed{thread, what == host::Unsampled::kernel ? Unseen::in_kernel : Unseen::no_samples, seconds});
}

void Recorder::on_last_clock(int thread, double seconds) {
  if (const auto found = threads_.find(thread); found != threads_.end()) found->second.last_clock = seconds;
}

void Recorder::on_exiting(int thread, const host::Execution& /*ending*/) { end(thread, false); }

/// The frames beyond the outermost of OpenMP's runtime, if the stack has one.
std::optional<std::uint32_t> Recorder::outside_openmp(std::uint32_t stack) {
  const std::vector<Frame>& frames = samples_.stacks[stack].frames;
  const auto last = std::ranges::find_if(frames.rbegin(), frames.rend(), [&](const Frame& frame) {
    return binary::is_openmp_library(base_name(samples_.code.files[frame.file].path));
  });
  if (last == frames.rend() || last == frames.rbegin()) return std::nullopt;
  return samples_.stacks.number_of({{last.base(), frames.end()}, samples_.stacks[stack].cut});
}

std::optional<std::uint32_t> Recorder::stack_of_sleeper(int id) {
  Thread& thread = threads_.at(id);
  const double clock = host::thread_times(id).running;
  if (std::exchange(thread.clock_when_asleep, clock) == clock && thread.asleep_at) return thread.asleep_at;
  thread.asleep_at.reset();
  thread.woke_at = last_look_;
  thread.awaited = host::awaited_by(id);
  host::look_at_sleeper(id, [&](const host::Tick& tick) {
    thread.asleep_at = samples_.stacks.number_of(processes_.at(thread.process).stacks.take(tick, id, [] {}).stack);
  });
  if (!thread.asleep_at && hears_late()) thread.asleep_at = samples_.stacks.number_of({});
  // If it has run meanwhile, the stack may be a mixture.
  if (!is_asleep(id) || host::thread_times(id).running != clock) thread.asleep_at.reset();
  return thread.asleep_at;
}

/// The samples of a batch are all older than one look at it.
std::optional<std::uint32_t> Recorder::place_of_leader(int id) {
  Process& process = processes_.at(id);
  if (const double now = clock_.seconds(); now - process.leader_seen_at > length_of_a_batch) {
    process.leader_seen_at = now;
    process.sleeping_leader = threads_.contains(id) && is_asleep(id) ? stack_of_sleeper(id) : std::nullopt;
  }
  return process.sleeping_leader ? outside_openmp(*process.sleeping_leader) : process.leader;
}

/// Without ptrace, a thread may have ended by the time that its sample is read. The first is the most likely to last.
int Recorder::living_thread_for(int sampled, int id) const {
  if (!hears_late() || sampled == id) return sampled;
  const Process& process = processes_.at(id);
  // After an exec, it shows other code than the sample's.
  const auto shows_code = [&](int thread) { return host::executable_name(thread) == process.executable; };
  if (shows_code(id)) return id;
  const auto living = std::ranges::find_if(process.threads, shows_code);
  return living == process.threads.end() ? sampled : *living;
}

bool Recorder::on_tick(const host::Tick& tick, const std::function<void()>& resume) {
  const auto thread = threads_.find(tick.thread);
  if (thread == threads_.end() || tick.source == host::Tick::Source::programs_timer) {
    resume();
    return false;
  }
  const int id = thread->second.process;
  Process& process = processes_.at(id);
  const int living_thread = living_thread_for(tick.thread, id);
  const auto [stack, needs_more] = process.stacks.take(tick, living_thread, resume);
  // The process was gone before its code could be looked up.
  if (hears_late() && process.stacks.space().area_at(tick.address) == nullptr &&
      host::executable_name(living_thread).empty()) {
    converter_.take(Missed{tick.thread, Unseen::no_samples, tick.seconds});
    return false;
  }
  Place place{samples_.stacks.number_of(stack)};
  const std::optional<std::uint32_t> outside = outside_openmp(place.stack);
  if (tick.thread == id) {
    process.leader = outside;
  } else if (outside) {
    place.leader = place_of_leader(id);
  }
  if (tick.source == host::Tick::Source::second_look) {
    converter_.take(Corrected{tick.thread, place});
  } else {
    process.kernel_seconds += tick.kernel_seconds;
    bursts_.count_sample(stack.frames.at(0));
    converter_.take(Sampled{tick.thread, place, {1, tick.seconds, tick.kernel_seconds}, needs_more});
  }
  return needs_more;
}

bool Recorder::wants_steps(const host::Tick& tick) const {
  const auto thread = threads_.find(tick.thread);
  if (thread == threads_.end()) return false;
  const AddressSpace::Area* area = processes_.at(thread->second.process).stacks.space().area_at(tick.address);
  return area != nullptr && bursts_.is_due({area->file, tick.address - area->mapping.base}, clock_.seconds());
}

void Recorder::on_steps(host::Stepper& thread) {
  bursts_.take(thread, processes_.at(threads_.at(thread.here().thread).process).stacks.space());
}

/// A parent is taken to wait for its children. Where those are tools such as sleep or curl, and sleep too, the wait is
/// the parent's: it has the user's line.
std::set<int> Recorder::blocked_processes() const {
  std::set<int> parents;
  for (const auto& [id, process] : processes_) parents.insert(process.parent);
  std::set<int> blocked;
  std::set<int> awake;
  for (const auto& [id, process] : processes_) {
    if (parents.contains(id)) continue;
    auto owner = processes_.find(id);
    for (std::size_t steps = 0; owner != processes_.end() && owner->second.is_systems_tool; ++steps)
      owner = steps < processes_.size() ? processes_.find(owner->second.parent) : processes_.end();
    (std::ranges::all_of(process.threads, is_asleep) ? blocked : awake)
        .insert(owner == processes_.end() ? id : owner->first);
    if (!process.is_systems_tool) awake.insert(process.parent);
  }
  std::erase_if(blocked, [&](int id) { return awake.contains(id); });
  return blocked;
}

/// A process is blocked while all of its threads sleep. Of those, the idle ones wait for another, which is the cause.
void Recorder::book_sleep(int id, const Process& process, double seconds) {
  if (!std::ranges::all_of(process.threads, is_asleep)) return;
  std::vector<int> causes;
  if (process.threads.contains(id) && (process.threads.size() == 1 || !host::waits_for_thread(id))) causes = {id};
  if (causes.empty())
    std::ranges::copy_if(process.threads, std::back_inserter(causes), std::not_fn(host::waits_for_thread));
  if (causes.empty()) causes = {*process.threads.begin()};
  std::erase_if(causes, [&](int thread) { return !stack_of_sleeper(thread); });
  if (causes.empty()) return;
  const int cause = std::ranges::max(causes, {}, [&](int thread) { return threads_.at(thread).woke_at; });
  converter_.take(Sampled{cause,
                          {.stack = threads_.at(cause).asleep_at.value_or(0), .awaited = threads_.at(cause).awaited},
                          {.blocked_seconds = seconds}});
}

void Recorder::look_around() {
  const double now = clock_.seconds();
  const double seconds = now - std::exchange(last_look_, now);
  if (way_ == host::Sampling::none || seconds > longest_look) return;
  for (const int id : blocked_processes()) book_sleep(id, processes_.at(id), seconds);
  // A thread will be gone by the time that its end is heard of.
  if (hears_late() && now > next_notes_) {
    next_notes_ = 1.25 * now;
    note_cores_and_paging();
  }
  const bool is_saving = saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (!checkpoint_ || now < next_checkpoint_ || is_saving) return;
  next_checkpoint_ = times_.after(now);
  saving_ = std::async(std::launch::async, checkpoint_, snapshot(0), now, way_);
}

Samples Recorder::snapshot(double counted) {
  note_cores_and_paging();
  Samples samples = samples_;
  for (const auto& [id, process] : processes_) samples.paging += process.paging;
  samples.threads = converter_.threads(
      clock_.seconds(), [](int thread) { return host::thread_times(thread).running; }, counted,
      hears_late() ? Unseen::brief_or_ending : Unseen::ending);
  return samples;
}

Samples Recorder::finish(double counted) {
  if (saving_.valid()) saving_.wait();
  return snapshot(counted);
}

}  // namespace fprofdoctor::record
