#include "host/posix/samplers.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <poll.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <cmath>
#include <ctime>
#include <set>
#include <utility>

#include "host/posix/signals.hpp"

namespace fprofdoctor::host {

namespace {

using pace::first_period;
using pace::period;

constexpr double shortest_period = first_period / 4;
/// If a perf event has had no room for one or two samples by then, the next speaks for them.
constexpr double longest_wait_of_sample = 4.5 * period;
/// Threads that share cores have this much CPU time at most between two wakings, and can wait longer.
constexpr double time_of_rare_samples = 3.5 * period;
constexpr double longest_wait_of_rare_sample = 8.5 * period;
/// A thread that had waited longer for a core was not running when it was interrupted.
constexpr double longest_wait_when_running = 0.0003;

/// These calls do next to no work, but a thread waits for a core in them: it has slept, has woken another, or has
/// brought the scheduler's accounts up to date.
bool invites_scheduler(const SystemCall& call) {
  static const std::set<std::int64_t> calls{
      SYS_sched_yield, SYS_futex,       SYS_clock_gettime, SYS_getrusage,       SYS_times, SYS_ppoll,
      SYS_pselect6,    SYS_epoll_pwait, SYS_nanosleep,     SYS_clock_nanosleep, SYS_wait4, SYS_waitid,
#ifdef SYS_poll
      SYS_poll,        SYS_select,      SYS_epoll_wait,
#endif
  };
  return calls.contains(call.number);
}

double kernels_tick() {
  timespec tick{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return static_cast<double>(tick.tv_nsec) / 1e9;
}

}  // namespace

Samplers::Samplers(TraceListener& listener, SingleSteps* steps, std::function<bool(pid_t)> interrupt)
    : listener_(listener),
      steps_(steps),
      interrupt_(std::move(interrupt)),
      events_(epoll_create1(EPOLL_CLOEXEC)),
      alarm_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)),
      timetable_(static_cast<unsigned>(dice_()), kernels_tick()) {
  epoll_event readable{.events = EPOLLIN};
  for (const int descriptor : {alarm_, wakeup_descriptor()}) epoll_ctl(events_, EPOLL_CTL_ADD, descriptor, &readable);
}

Samplers::Samplers(TraceListener& listener, int news)
    : Samplers(listener, nullptr, [](pid_t /*thread*/) { return false; }) {
  way_ = Sampling::perf_events_alone;
  news_ = news;
  has_prompt_clocks_ = true;
  epoll_event readable{.events = EPOLLIN};
  epoll_ctl(events_, EPOLL_CTL_ADD, news, &readable);
}

Samplers::~Samplers() {
  close(alarm_);
  close(events_);
}

/// The kernel takes some 15 ms over its first perf event. The program need not wait for that: the tracer stands in.
bool Samplers::are_clocks_prompt() {
  if (has_prompt_clocks_) return true;
  if (!first_clock_.valid()) {
    listener_.on_sampling(Sampling::tracer);
    first_clock_ = std::async(std::launch::async,
                              [] { return PerfClock::open(0, period, room_for_three, Sampling::perf_events); });
  }
  if (first_clock_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  has_prompt_clocks_ = true;
  std::vector<pid_t> early;
  for (const auto& [id, thread] : threads_) early.push_back(id);
  for (const pid_t id : first_clock_.get() ? early : std::vector<pid_t>()) start(id);
  return true;
}

std::unique_ptr<PerfClock> Samplers::open_clock(pid_t id) {
  const std::size_t cores = own_core_.choices();
  double first = std::uniform_real_distribution(shortest_period, first_period)(dice_);
  if (!is_alone()) return PerfClock::open(id, first, usual_room(clocks_, cores), way_);
  // Among so many threads the doctor may wait long for a core, and quick samples would fill the ring meanwhile.
  if (clocks_ >= 4 * cores) first = period;
  const RingRoom room = sparing_room(clocks_, cores, PerfRing::locked_bytes(), PerfRing::lockable_bytes(cores));
  std::unique_ptr<PerfClock> clock = PerfClock::open(id, first, room, way_);
  // The user's other recorders share that memory.
  return clock ? std::move(clock) : PerfClock::open(id, first, room_for_three_short, way_);
}

void Samplers::start(pid_t id) { start(id, has_had_clock_ && are_threads_brief()); }

void Samplers::start(pid_t id, bool awaits_clock) {
  if (!more_descriptors_) more_descriptors_.emplace();
  // It is opened before an earlier one is closed: the kernel takes milliseconds over its last event too.
  std::unique_ptr<PerfClock> clock = !awaits_clock && are_clocks_prompt() ? open_clock(id) : nullptr;
  forget(id);
  Thread& thread =
      threads_[id] = {.clock = std::move(clock), .awaits_clock = awaits_clock, .slot = {.last_look = clock_.seconds()}};
  if (thread.clock && !std::exchange(has_had_clock_, true)) listener_.on_sampling(way_);
  thread.is_interrupted = !thread.clock;
  clocks_ += thread.clock ? 1 : 0;
  urgent_until_ = clock_.seconds() + longest_wait_of_sample;
  epoll_event readable{.events = EPOLLIN | EPOLLET, .data = {.fd = id}};
  if (thread.clock) epoll_ctl(events_, EPOLL_CTL_ADD, thread.clock->descriptor(), &readable);
  const bool may_need_tracer = !is_alone() && (!thread.clock || !thread.clock->sees_kernel());
  if (awaits_clock || may_need_tracer) schedule(id, thread, thread.slot.last_look);
  // epoll swallows the news of the samples so far, and a ring that they have filled would give no more.
  drain(id, thread);
}

void Samplers::finish(pid_t id) {
  if (const auto found = threads_.find(id); found != threads_.end()) {
    drain(id, found->second);
    tell_unplaced(id, found->second, true);
    unsampled_in_a_row_ = found->second.slot.looks == 0 ? unsampled_in_a_row_ + 1 : 0;
  }
  forget(id);
}

void Samplers::forget(pid_t id) {
  const auto ended = threads_.extract(id);
  if (!ended) return;
  due_.erase({ended.mapped().slot.due, id});
  note_core(ended.mapped(), std::nullopt);
  clocks_ -= ended.mapped().clock ? 1 : 0;
}

void Samplers::note_core(Thread& thread, std::optional<unsigned> core) {
  runnable_ = runnable_ + (core ? 1 : 0) - (thread.core ? 1 : 0);
  thread.core = core;
}

/// With no core free, the tracer displaces a thread, and the others are soon found waiting for that one. So it
/// displaces the very thread that it is about to look at.
void Samplers::wait_beside_next() {
  // The thread that was displaced last is about to stop.
  if (clock_.seconds() - last_request_ < longest_wait_when_running) return;
  if (const auto found = threads_.find(to_be_stepped_); found != threads_.end() && found->second.request) return;
  to_be_stepped_ = 0;
  const bool is_crowded = runnable_ >= own_core_.choices() && !is_overcrowded();
  // The alarm rings on the core where it was set, and would hold up the thread there. So it is set anew.
  if (own_core_.move_to(is_crowded && !due_.empty() ? threads_.at(due_.begin()->second).core : std::nullopt))
    alarm_at_ = 0;
}

/// On some virtual machines, a program runs slower for seconds after its core has stood idle for a moment.
void Samplers::keep_core_busy_for_steps(pid_t id) {
  // A real-time thread would not let the doctor run there.
  const std::optional<ProcessStatus> status = sched_getscheduler(id) == SCHED_OTHER ? thread_status(id) : std::nullopt;
  if (!status) return;
  to_be_stepped_ = id;
  if (own_core_.move_to(status->core)) alarm_at_ = 0;
}

void Samplers::schedule(pid_t id, Thread& thread, double now) {
  using enum Timetable::Purpose;
  const Timetable::Purpose without_clock = thread.awaits_clock ? opening_clock : sample;
  const Timetable::Purpose purpose = thread.is_interrupted ? without_clock : choosing_way;
  timetable_.plan(thread.slot, {purpose, thread.core.has_value(), is_overcrowded()}, now);
  due_.emplace(thread.slot.due, id);
}

/// A thread is not looked at while it has yet to stop for a sample.
std::optional<Samplers::Request> Samplers::take_request(pid_t id) {
  const auto found = threads_.find(id);
  if (found == threads_.end()) return std::nullopt;
  const std::optional<Request> request = std::exchange(found->second.request, std::nullopt);
  if (request && request->asked_at == last_request_) last_request_ = 0;
  if (request && request->source == Tick::Source::sample) schedule(id, found->second, clock_.seconds());
  return request;
}

void Samplers::drain(pid_t id, Thread& thread) {
  if (!thread.clock) return;
  bool wants_second_look = false;
  bool wants_a_burst = false;
  bool has_many_faults = false;
  const double reading_before = thread.clock->last_reading();
  thread.clock->drain([&](Tick tick) {
    if (thread.is_interrupted) return;
    thread.faults.discount_interrupts(tick);
    wants_second_look = listener_.on_tick(tick, [] {}) && !tick.is_only_look;
    has_many_faults = has_many_faults || (is_alone() && !thread.clock->sees_kernel() && tick.kernel_seconds > 0);
    wants_a_burst = tick.kernel_seconds == 0 && wants_steps(tick);
    ++thread.slot.looks;
  });
  thread.faults.end_batch();
  tell_unplaced(id, thread, false);
  const bool is_young = thread.clock->period() < period;
  const double batch = thread.clock->last_reading() - reading_before;
  if (is_young && batch > 0) thread.clock->set_period(std::min(period, thread.clock->last_reading()));
  largest_batch_ = std::max(largest_batch_, batch);
  if (wants_second_look || is_young || has_many_faults) urgent_until_ = clock_.seconds() + longest_wait_of_sample;
  if (wants_a_burst && !thread.request) keep_core_busy_for_steps(id);
  if ((wants_second_look || wants_a_burst) && !thread.request && interrupt_(id))
    thread.request = {.source = Tick::Source::second_look, .is_for_steps_alone = !wants_second_look};
}

void Samplers::tell_unplaced(pid_t id, Thread& thread, bool has_ended) {
  if (const double seconds = thread.clock ? thread.clock->take_unplaced(has_ended) : 0; seconds > 0)
    listener_.on_unsampled(id, Unsampled::kernel, seconds);
}

void Samplers::drain_all(bool waits) {
  std::array<epoll_event, 64> ready{};
  largest_batch_ = 0;
  for (std::size_t count = ready.size(); count == ready.size();) {
    count = static_cast<std::size_t>(
        std::max(epoll_wait(events_, ready.data(), ready.size(), std::exchange(waits, false) ? -1 : 0), 0));
    for (const epoll_event& event : std::span(ready).first(count)) {
      const pid_t id = event.data.fd;
      if (const auto found = threads_.find(id); found != threads_.end()) drain(id, found->second);
    }
  }
}

/// A thread's clocks tell whether it has had a core, for a part of what its state and a stop would cost.
bool Samplers::is_likely_without_core(const Thread& thread) const {
  return !thread.request && (thread.core ? is_overcrowded() : thread.slot.looks_asleep > 0);
}

ProcessStatus Samplers::note_state(pid_t id, Thread& thread) {
  const ProcessStatus status = thread_status(id).value_or(ProcessStatus());
  thread.slot.looks_asleep = status.is_runnable ? 0 : thread.slot.looks_asleep + 1;
  note_core(thread, thread.is_interrupted && status.is_runnable ? std::optional(status.core) : std::nullopt);
  return status;
}

void Samplers::read_before_round(pid_t id, Thread& thread, double now) {
  const ThreadTimes times = thread_times(id);
  // With no turn since the last round, it may have gone to sleep, and then no longer crowds the others.
  if (std::exchange(thread.times_seen, times) == times && thread.core) note_state(id, thread);
  schedule(id, thread, now);
}

void Samplers::look_at(pid_t id, Thread& thread, double now) {
  const double seconds = now - std::exchange(thread.slot.last_look, now);
  const std::optional<ThreadTimes> times =
      is_likely_without_core(thread) ? std::optional(thread_times(id)) : std::nullopt;
  if (times && std::exchange(thread.times_seen, *times) == *times && times->running > 0) {
    thread.slot.looks_asleep += thread.core ? 0 : 1;
    schedule(id, thread, now);
    return;
  }
  const ProcessStatus status = note_state(id, thread);
  // A perf event that does not see the kernel serves only while the thread is seldom there.
  const double in_kernel = status.system_seconds - thread.status.system_seconds;
  const bool is_often_in_kernel = in_kernel > 0.015;
  if (thread.clock && (is_often_in_kernel || status.cpu_seconds() - thread.status.cpu_seconds() > 0.15)) {
    if (thread.clock->period() < period) thread.clock->set_period(period);
    thread.slot.looks = pace::first_samples;
    thread.status = status;
    if (std::exchange(thread.is_interrupted, is_often_in_kernel) != is_often_in_kernel)
      thread.kernel.begin_at(status, std::min(in_kernel, 0.01));
  }
  if (thread.is_interrupted && status.is_runnable && !thread.request) {
    const ThreadTimes before = times ? *times : thread_times(id);
    const double weight = std::min(seconds, 2 * pace::longest_rest);
    if (thread.slot.looks == 0) thread.kernel.begin_at(status, std::min(status.system_seconds, 0.01));
    ++thread.slot.looks;
    if (interrupt_(id)) {
      last_request_ = now;
      thread.request = {Tick::Source::sample, now, weight, before, status};
      return;
    }
  }
  schedule(id, thread, now);
}

void Samplers::attend(double seconds) {
  if (first_clock_.valid() && !are_clocks_prompt()) seconds = std::min(seconds, first_period);
  wait_beside_next();
  // Being woken costs more than a sample does. So those of many threads are taken together, while nothing is urgent.
  const bool lets_samples_wait = clocks_ > 1 && clock_.seconds() > urgent_until_;
  const bool are_samples_rare = clocks_ > own_core_.choices() && largest_batch_ <= time_of_rare_samples;
  if (lets_samples_wait)
    seconds = std::min(seconds, are_samples_rare ? longest_wait_of_rare_sample : longest_wait_of_sample);
  // epoll's own patience is in whole milliseconds.
  if (!due_.empty()) seconds = std::min(seconds, due_.begin()->first - clock_.seconds());
  const double ring_at = clock_.seconds() + std::clamp(seconds, 1e-6, 0.5);
  if (std::abs(ring_at - alarm_at_) > 1e-5) {
    const itimerspec alarm{.it_value = {0, static_cast<long>(1e9 * std::clamp(seconds, 1e-6, 0.5))}};
    timerfd_settime(alarm_, 0, &alarm, nullptr);
    alarm_at_ = ring_at;
  }
  std::array<pollfd, 3> inputs{{{alarm_, POLLIN, 0}, {wakeup_descriptor(), POLLIN, 0}, {news_, POLLIN, 0}}};
  if (lets_samples_wait) poll(inputs.data(), inputs.size(), -1);
  drain_all(!lets_samples_wait);
  const double now = clock_.seconds();
  while (!due_.empty() && due_.begin()->first <= now) {
    const pid_t id = due_.extract(due_.begin()).value().second;
    Thread& thread = threads_.at(id);
    if (thread.awaits_clock) {
      start(id, false);
    } else if (thread.slot.is_before_round) {
      read_before_round(id, thread, now);
    } else {
      look_at(id, thread, now);
    }
  }
}

void Samplers::on_stop(pid_t id, const Registers& registers, const std::function<void()>& resume) {
  const std::optional<Request> request = take_request(id);
  if (!request) {
    resume();
    return;
  }
  Thread& thread = threads_.at(id);
  const ThreadTimes times = thread_times(id);
  thread.running_at_stop = times.running;
  thread.times_seen = times;
  const std::optional<SystemCall> call = registers.call();
  const double queued = times.queued - request->times.queued;
  const bool is_sample = request->source == Tick::Source::sample;
  // Where a thread sleeps, or has given up its core, is not where it computes.
  const bool was_asleep = call && call->result <= -SystemCall::first_restart;
  const bool had_yielded = call && invites_scheduler(*call) && (!is_sample || queued > 0);
  const bool was_queued = is_sample && queued - (clock_.seconds() - request->asked_at) > longest_wait_when_running;
  Tick tick = registers.as_tick(request->source);
  if (was_asleep || had_yielded || was_queued) {
    if (is_sample && call && call->number == SYS_sched_yield)
      tick.seconds = tick.kernel_seconds = thread.kernel.book_yield(request->status);
    if (tick.seconds > 0) {
      listener_.on_tick(tick, resume);
    } else {
      resume();
    }
    return;
  }

  if (is_sample) {
    // Some calls cannot be interrupted.
    tick.seconds = std::max(request->seconds, times.running - request->times.running);
    const ProcessStatus status = call ? thread_status(id).value_or(request->status) : request->status;
    tick.kernel_seconds = thread.kernel.book_sample(status, tick.seconds, call.has_value());
    thread.faults.discount_interrupts(tick);
    thread.faults.end_batch();
  }
  const bool takes_steps = !call && wants_steps(tick);
  if (!takes_steps && !request->is_for_steps_alone) {
    listener_.on_tick(tick, resume);
    return;
  }
  if (!request->is_for_steps_alone) listener_.on_tick(tick, [] {});
  if (!takes_steps || steps_->lend(id, listener_)) resume();
}

void Samplers::on_other_stop(pid_t id) { take_request(id); }

void Samplers::on_transfer_end(pid_t id, const Registers& registers, const std::function<void()>& resume) {
  const auto found = threads_.find(id);
  if (found == threads_.end() || !found->second.is_interrupted) {
    resume();
    return;
  }
  Tick tick = registers.as_tick(Tick::Source::sample);
  tick.seconds = thread_times(id).running - found->second.running_at_stop;
  tick.kernel_seconds =
      found->second.kernel.book_sample(thread_status(id).value_or(ProcessStatus()), tick.seconds, true);
  listener_.on_tick(tick, resume);
}

}  // namespace fprofdoctor::host

#endif
