// One of the kernel's own counters for a thread, and the ring in which the kernel leaves its records.
#pragma once

#include "host/posix/registers.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <linux/perf_event.h>
#include <sys/resource.h>

#include <memory>

namespace fprofdoctor::host {

/// While it exists, the doctor may open as many files as the system lets it. A program must not inherit that.
class MoreDescriptors {
 public:
  MoreDescriptors();
  MoreDescriptors(const MoreDescriptors&) = delete;
  MoreDescriptors& operator=(const MoreDescriptors&) = delete;
  ~MoreDescriptors();

 private:
  rlimit before_{};
};

class PerfRing {
 public:
  enum class Event : std::uint8_t { first, second };
  struct Record {
    perf_event_header header{};
    std::string_view body;

    [[nodiscard]] bool tells_of_exec() const {
      return header.type == PERF_RECORD_COMM && (header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
    }
  };

  /// Null where the system forbids it, the thread is gone, or descriptors or locked memory are short. A ring has at
  /// least one page.
  static std::unique_ptr<PerfRing> open(pid_t thread, perf_event_attr event, std::size_t size);
  /// What the doctor's rings hold now, and what they may hold on that many cores.
  static std::size_t locked_bytes();
  static std::size_t lockable_bytes(std::size_t cores);
  PerfRing(const PerfRing&) = delete;
  PerfRing& operator=(const PerfRing&) = delete;
  ~PerfRing();

  /// A second event, whose records go to this ring too. Returns the id that they carry.
  std::optional<std::uint64_t> add(pid_t thread, perf_event_attr event);
  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// The period starts anew. False if the kernel refuses.
  [[nodiscard]] bool set_period(Event event, std::uint64_t period) const;
  /// Of a clock, also after the thread's end.
  [[nodiscard]] double seconds() const;
  [[nodiscard]] bool holds_exec() const;
  void drain(const std::function<void(const Record&)>& take);

 private:
  PerfRing() = default;
  [[nodiscard]] std::uint64_t head() const;
  /// One that wraps around is put together in `joined`, if there is that.
  [[nodiscard]] Record record_at(std::uint64_t position, std::string* joined) const;

  int descriptor_ = -1;
  int second_descriptor_ = -1;
  perf_event_mmap_page* control_ = nullptr;
  std::string_view data_;
};

}  // namespace fprofdoctor::host

#endif
