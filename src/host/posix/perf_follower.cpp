#include "host/posix/perf_follower.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <sys/epoll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/bytes.hpp"
#include "host/posix/child.hpp"
#include "host/proc.hpp"

namespace fprofdoctor::host {

namespace {

/// /proc is searched for what no event has told of, such as the children of a process that was missed.
constexpr double seconds_to_first_search = 2;
constexpr double most_between_searches = 30;
constexpr double seconds_to_urgent_search = 0.01;
constexpr double seconds_between_looks_at_exec = 0.0002;
/// /proc has a running thread's clock as it was at the kernel's last tick.
constexpr double lag_of_clock = 0.02;
/// A crowd of new threads would use up the descriptors and the locked memory before the oldest got its samples.
constexpr std::size_t most_untold = 8;

/// Where the records of a birth and of an exec have these.
constexpr std::size_t place_of_process = 0;
constexpr std::size_t place_of_newborn = 8;

perf_event_attr news_event() {
  perf_event_attr event{};
  event.config = PERF_COUNT_SW_TASK_CLOCK;
  event.exclude_kernel = 1;
  event.task = 1;
  event.comm = 1;
  event.watermark = 1;
  event.wakeup_watermark = 1;
  return event;
}

}  // namespace

bool allows_perf_events() { return PerfRing::open(0, news_event(), 0) != nullptr; }

PerfFollower::PerfFollower(TraceListener& listener)
    : listener_(listener), events_(epoll_create1(EPOLL_CLOEXEC)), samplers_(listener, events_) {}

PerfFollower::~PerfFollower() { close(events_); }

bool PerfFollower::open(pid_t id) {
  std::unique_ptr<PerfRing> news = PerfRing::open(id, news_event(), 0);
  if (!news) return false;
  epoll_event readable{.events = EPOLLIN, .data = {.fd = id}};
  epoll_ctl(events_, EPOLL_CTL_ADD, news->descriptor(), &readable);
  const double clock = std::max(0.0, thread_times(id).running - news->seconds());
  threads_[id] = {std::move(news), clock};
  return true;
}

bool PerfFollower::attach(pid_t child) {
  if (!open(child)) return false;
  own_child_ = child;
  for (const pid_t other : children_of(getpid())) strangers_.insert(other);
  next_search_ = seconds_to_first_search;
  listener_.on_sampling(Sampling::perf_events_alone);
  return true;
}

bool PerfFollower::join(pid_t process) {
  if (!open(process)) return false;
  listener_.on_sampling(Sampling::perf_events_alone);
  untold_.emplace_back(process, Untold::found);
  follow({process}, Untold::found);
  tell_untold();
  return true;
}

bool PerfFollower::follow(std::deque<pid_t> waiting, Untold event) {
  bool has_all = true;
  std::set<pid_t> tried{getpid()};
  std::set<pid_t> listed;
  for (; !waiting.empty(); waiting.pop_front()) {
    const pid_t id = waiting.front();
    if (!tried.insert(id).second) continue;
    if (untold_.size() >= most_untold) tell_untold();
    if (!threads_.contains(id) && open(id)) untold_.emplace_back(id, event);
    has_all = has_all && threads_.contains(id);
    // It may have started them before its event was open, and they may outlive it.
    for (const pid_t thread : listed.contains(id) ? std::vector<pid_t>() : threads_of(id)) {
      listed.insert(thread);
      if (!threads_.contains(thread)) waiting.push_back(thread);
    }
    for (const pid_t child : children_of_thread(id)) {
      if (!threads_.contains(child)) waiting.push_back(child);
    }
  }
  return has_all;
}

void PerfFollower::search() {
  std::deque<pid_t> known;
  for (auto& [id, thread] : threads_) {
    known.push_back(id);
    // An event counts the time that a virtual machine's host takes away, and not that of switching threads.
    if (const double clock = thread_times(id).running; clock > 0) {
      const double difference = clock - thread.news->seconds();
      thread.clock_at_opening = std::clamp(thread.clock_at_opening, difference, difference + lag_of_clock);
    }
  }
  for (const pid_t orphan : own_child_ != 0 ? children_of(getpid()) : std::vector<pid_t>()) {
    if (!strangers_.contains(orphan)) known.push_back(orphan);
  }
  follow(std::move(known), Untold::birth);
  next_search_ = clock_.seconds() + std::clamp(clock_.seconds(), seconds_to_first_search, most_between_searches);
}

void PerfFollower::note_exec(pid_t id, pid_t process) {
  samplers_.forget(id);
  drop_untold(id);
  // A thread that calls exec takes the id of its process, whose first thread has ended.
  if (id != process) {
    end(process);
    if (process == own_child_) listener_.on_exiting(process, {});
    end(id);
    if (!open(process)) return;
  }
  untold_.emplace_back(process, id == process ? Untold::exec : Untold::exec_by_other_thread);
  // The new program's threads may have been found before this news was read.
  for (const pid_t thread : threads_of(process)) {
    if (thread == process || !threads_.contains(thread)) continue;
    drop_untold(thread);
    untold_.emplace_back(thread, Untold::birth);
  }
}

bool PerfFollower::drop_untold(pid_t id) {
  return std::erase_if(untold_, [&](const auto& entry) { return entry.first == id; }) > 0;
}

void PerfFollower::take_news() {
  std::set<pid_t> ended;
  // The record of an end is lost if the ring is full. The other readiness is gone once the wait has seen it.
  std::array<epoll_event, 64> ready{};
  const int count = std::max(0, epoll_wait(events_, ready.data(), ready.size(), 0));
  for (const epoll_event& event : std::span(ready).first(static_cast<std::size_t>(count))) {
    if ((event.events & EPOLLHUP) != 0) ended.insert(pid_t{event.data.fd});
  }
  std::deque<pid_t> born;
  std::map<pid_t, pid_t> replaced;
  bool has_missed_some = false;
  for (auto& entry : threads_) {
    entry.second.news->drain([&](const PerfRing::Record& record) {
      const auto id_at = [&](std::size_t place) { return static_cast<pid_t>(ByteView{record.body}.u32(place)); };
      if (record.header.type == PERF_RECORD_FORK) born.push_back(id_at(place_of_newborn));
      if (record.header.type == PERF_RECORD_EXIT) ended.insert(entry.first);
      if (record.tells_of_exec()) replaced[entry.first] = id_at(place_of_process);
      has_missed_some = has_missed_some || record.header.type == PERF_RECORD_LOST;
    });
  }
  for (const auto& [id, process] : replaced) {
    note_exec(id, process);
    if (id == process) continue;
    ended.erase(process);
    // No event has told of what the new program started while the old one's were being closed.
    born.push_back(process);
  }
  has_missed_some = !follow(std::move(born), Untold::birth) || has_missed_some;
  if (has_missed_some) next_search_ = std::min(next_search_, clock_.seconds() + seconds_to_urgent_search);
  if (clock_.seconds() > next_search_) search();
  tell_untold();
  for (const pid_t id : ended) end(id);
}

void PerfFollower::tell_untold() {
  std::set<pid_t> put_off;
  for (const auto& [id, event] : std::exchange(untold_, {})) {
    // Until it is loaded, /proc has neither its code nor its variables. A thread waits for its process.
    if (!thread_status(id).value_or(ProcessStatus()).is_loaded ||
        (!put_off.empty() && put_off.contains(process_of_thread(id)))) {
      put_off.insert(id);
      untold_.emplace_back(id, event);
      continue;
    }
    threads_.at(id).is_told = true;
    if (event == Untold::exec || event == Untold::exec_by_other_thread) {
      listener_.on_exec(id);
    } else {
      listener_.on_birth(id);
    }
    if (event == Untold::found || event == Untold::exec_by_other_thread) listener_.on_found(id);
    if (event == Untold::birth) listener_.on_unsampled(id, Unsampled::start, thread_times(id).running);
    samplers_.start(id);
  }
}

void PerfFollower::end(pid_t id) {
  const auto ended = threads_.extract(id);
  if (!ended) return;
  const bool was_replaced_unseen = drop_untold(id);
  samplers_.finish(id);
  if (!ended.mapped().is_told) return;
  listener_.on_last_clock(id, ended.mapped().clock_at_opening + ended.mapped().news->seconds());
  if (id != own_child_ || was_replaced_unseen) listener_.on_exiting(id, {});
}

void PerfFollower::attend(double seconds) {
  if (!untold_.empty()) seconds = std::min(seconds, seconds_between_looks_at_exec);
  samplers_.attend(std::min(seconds, next_search_ - clock_.seconds()));
  take_news();
}

void PerfFollower::let_go() {
  while (!threads_.empty()) end(threads_.rbegin()->first);
}

}  // namespace fprofdoctor::host

#else

bool fprofdoctor::host::allows_perf_events() { return false; }

#endif
