#include "record/converter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fprofdoctor::record {

namespace {

constexpr std::size_t most_threads = 4096;
/// A busy machine delays a second look, but it cannot speak for a long stretch.
constexpr std::size_t most_awaiting = 8;
constexpr double one_sample = 0.01;
/// The tracer gives that much to a rare look. A heavier sample is one long system call, whose time is known.
constexpr double heaviest_by_chance = 0.15;

void add(Cost& sum, const Cost& cost, double factor = 1) {
  sum.samples = factor < 0 ? sum.samples - cost.samples : sum.samples + cost.samples;
  sum.seconds += factor * cost.seconds;
  sum.kernel_seconds += factor * cost.kernel_seconds;
  sum.blocked_seconds += factor * cost.blocked_seconds;
}

Cost total_of(const SampledThread& thread) {
  Cost total;
  for (const auto& [place, cost] : thread.costs) add(total, cost);
  return total;
}

double seconds_of(const SampledThread& thread) {
  double seconds = total_of(thread).seconds;
  for (const auto& [reason, unseen] : thread.unseen) seconds += unseen;
  return seconds;
}

/// The samples are stretched to the clock, as far as chance explains the difference. The rest was not seen.
void fit_to_clock(SampledThread& thread, double seconds, double heaviest_sample) {
  for (auto& [reason, missed] : thread.unseen) {
    missed = std::min(missed, seconds);
    seconds -= missed;
  }
  const Cost total = total_of(thread);
  const double each = std::max(one_sample, heaviest_sample);
  const double by_chance = 0.05 * total.seconds + 3 * std::sqrt(each * total.seconds) + 2 * each;
  const double seen = total.seconds > 0 && seconds <= total.seconds + by_chance ? seconds : total.seconds;
  for (auto& [place, cost] : thread.costs) {
    if (total.seconds <= 0) break;
    cost.seconds *= seen / total.seconds;
    cost.kernel_seconds *= seen / total.seconds;
  }
  if (seconds > seen) thread.unseen[seconds < one_sample ? Unseen::too_brief : Unseen::no_samples] += seconds - seen;
}

}  // namespace

void Converter::take(const ProgramBegan& event) {
  processes_[event.process] = {
      .process = processes_begun_++, .pid = event.process, .rank = event.rank, .program = event.program};
  take(ThreadBegan{event.process, event.process, event.moment});
  if (const auto earlier = clocks_at_exec_.extract(event.process))
    running_[event.process].clock_at_start = earlier.mapped();
}

void Converter::take(const ThreadBegan& event) {
  if (!running_.contains(event.thread)) ++threads_of_process_[event.process];
  Running& running = running_[event.thread] = {processes_[event.process]};
  running.thread.id = event.thread;
  running.thread.began = event.moment;
}

void Converter::take(const ThreadFound& event) {
  if (const auto found = running_.find(event.thread); found != running_.end())
    found->second.clock_at_start = event.clock;
}

void Converter::take(const CoresNoted& event) {
  const auto found = running_.find(event.thread);
  if (found == running_.end()) return;
  found->second.thread.cores = event.cores;
  // It may have waited before it was watched.
  if (found->second.clock_at_start < 10 * one_sample) found->second.thread.queued_seconds = event.queued_seconds;
}

void Converter::take(const ThreadEnded& event) {
  auto ended = running_.extract(event.thread);
  if (!ended) return;
  const int pid = ended.mapped().thread.pid.value_or(0);
  // The moment between a fork and an exec is part of starting the new program.
  const bool is_only_a_start = event.goes_on && event.clock - ended.mapped().clock_at_start < one_sample / 2;
  if (event.goes_on) clocks_at_exec_[event.thread] = is_only_a_start ? ended.mapped().clock_at_start : event.clock;
  if (!is_only_a_start) settle(std::move(ended.mapped()), event.clock, event.moment);
  if (threads_of_process_[pid]-- > 1) return;
  threads_of_process_.erase(pid);
  processes_.erase(pid);
}

void Converter::take(const Sampled& event) {
  const auto found = running_.find(event.thread);
  if (found == running_.end()) return;
  add(found->second.thread.costs[event.place], event.cost);
  if (event.cost.samples == 0) return;
  found->second.heaviest_sample =
      std::max(found->second.heaviest_sample, std::min(event.cost.seconds, heaviest_by_chance));
  std::vector<Sampled>& awaiting = found->second.awaiting;
  if (awaiting.size() == most_awaiting) awaiting.erase(awaiting.begin());
  awaiting.push_back(event);
  if (!event.awaits_second_look) awaiting.clear();
}

void Converter::take(const Missed& event) {
  if (const auto found = running_.find(event.thread); found != running_.end())
    found->second.thread.unseen[event.reason] += event.seconds;
}

void Converter::take(const Corrected& event) {
  const auto found = running_.find(event.thread);
  if (found == running_.end()) return;
  std::map<Place, Cost>& costs = found->second.thread.costs;
  for (const Sampled& sample : std::exchange(found->second.awaiting, {})) {
    add(costs[sample.place], sample.cost, -1);
    add(costs[event.place], sample.cost);
  }
}

void Converter::settle(Running running, double clock, double moment) {
  SampledThread& thread = running.thread;
  thread.ended = moment;
  // Some kernels keep no clock for a thread.
  if (clock > 0) fit_to_clock(thread, std::max(0.0, clock - running.clock_at_start), running.heaviest_sample);
  if (ended_.size() < most_threads && seconds_of(thread) + total_of(thread).blocked_seconds >= one_sample) {
    ended_.push_back(std::move(thread));
    return;
  }
  const auto [entry, is_new] = crowds_.try_emplace({thread.program, thread.rank});
  SampledThread& crowd = entry->second;
  if (is_new)
    crowd = {.process = thread.process,
             .pid = thread.pid,
             .rank = thread.rank,
             .program = thread.program,
             .began = thread.began};
  if (crowd.pid && crowd.pid != thread.pid)
    std::tie(crowd.pid, crowd.process) = std::pair(std::nullopt, processes_begun_++);
  crowd.ended = moment;
  for (const auto& [place, cost] : thread.costs) add(crowd.costs[place], cost);
  for (const auto& [reason, seconds] : thread.unseen) crowd.unseen[reason] += seconds;
}

std::vector<SampledThread> Converter::threads(double moment, const std::function<double(int thread)>& clock_of,
                                              double counted, Unseen rest) const {
  Converter at_end = *this;
  for (const auto& [id, running] : running_) at_end.settle(running, clock_of(id), moment);
  std::vector<SampledThread> all = std::move(at_end.ended_);
  for (auto& [key, crowd] : at_end.crowds_) all.push_back(std::move(crowd));
  std::ranges::stable_sort(
      all, {}, [](const SampledThread& thread) { return std::tuple(thread.rank, thread.process, thread.began); });
  // A process frees its memory after its last event.
  double left = counted;
  for (const SampledThread& thread : all) left -= seconds_of(thread);
  if (!all.empty() && left > std::max(one_sample, 0.01 * counted))
    std::ranges::max_element(all, {}, seconds_of)->unseen[rest] = left;
  return all;
}

}  // namespace fprofdoctor::record
