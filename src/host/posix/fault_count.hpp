// Outside a system call, a thread is in the kernel for a page fault, or for an interrupt that is not its doing. On a
// busy core those can take a fifth of its time, and would pass for the cost of memory.
#pragma once

#include <utility>

#include "host/proc.hpp"
#include "host/register_numbers.hpp"
#include "host/tracer.hpp"

namespace fprofdoctor::host {

class FaultCount {
 public:
  /// Takes away the sample's time in the kernel if the thread has had no page fault since it last had such time.
  void discount_interrupts(Tick& sample) {
    if (sample.kernel_seconds == 0 || !is_outside_calls(sample)) return;
    if (!has_risen_) {
      const std::optional<ProcessStatus> status = thread_status(sample.thread);
      has_risen_ = !status || std::exchange(faults_, status->page_faults) != status->page_faults;
    }
    if (!*has_risen_) sample.kernel_seconds = 0;
  }
  /// Samples that are read together share one reading of the count.
  void end_batch() { has_risen_.reset(); }

 private:
  /// Only x86-64 shows that: its instruction for a call leaves the address in rcx.
  static bool is_outside_calls(const Tick& sample) {
    constexpr std::size_t rcx = 2;
    return sample.registers.size() == x86_64_numbers.count && sample.registers[rcx] != sample.address;
  }

  std::uint64_t faults_ = 0;
  std::optional<bool> has_risen_;
};

}  // namespace fprofdoctor::host
