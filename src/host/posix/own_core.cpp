#include "host/posix/own_core.hpp"

#ifdef __linux__

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <utility>

#include "host/proc.hpp"

namespace fprofdoctor::host {

OwnCore::OwnCore() : allowed_(allowed_cores(0)) {
  // The layout of sched_setattr(2), which old C libraries do not declare.
  const struct {
    std::uint32_t size = 48;
    std::uint32_t policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t nice = getpriority(PRIO_PROCESS, 0);
    std::uint32_t priority = 0;
    std::uint64_t slice_nanoseconds = 100'000;
    std::uint64_t deadline = 0;
    std::uint64_t period = 0;
  } wish;
  if (sched_getscheduler(0) == SCHED_OTHER) syscall(SYS_sched_setattr, 0, &wish, 0);
}

bool OwnCore::move_to(std::optional<unsigned> core) {
  if (std::exchange(core_, core) == core) return false;
  cpu_set_t mask{};
  for (const unsigned each : core ? std::set{*core} : allowed_) CPU_SET(each, &mask);
  sched_setaffinity(0, sizeof mask, &mask);
  return true;
}

}  // namespace fprofdoctor::host

#endif
