// ptrace, on the systems where the doctor knows how to read a program counter. All calls must come from one thread;
// when that thread ends, or the doctor dies, the kernel lets every traced process go on.
#pragma once

#include <sys/types.h>

#include "host/tracer.hpp"

namespace fprofdoctor::host {

/// Nothing on success.
std::optional<Untraced> start_tracing(pid_t process);

/// Tells the listener what stopped the thread, and lets it go on. Returns the signal that it is about to get, or 0.
int handle_stop(pid_t thread, int wait_status, TraceListener& listener);

}  // namespace fprofdoctor::host
