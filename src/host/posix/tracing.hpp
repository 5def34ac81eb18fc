// ptrace, on the systems where the doctor knows how to read a program counter. All calls must come from one thread;
// when that thread ends, or the doctor dies, the kernel lets every traced process go on.
#pragma once

#include "host/posix/observer.hpp"

namespace fprofdoctor {

/// Empty on success; otherwise why the process cannot be traced.
std::string start_tracing(pid_t process);

/// Tells the observer what stopped the thread, and lets it go on. Returns the signal that it is about to get, or 0.
int handle_stop(pid_t thread, int wait_status, Observer& observer);

}  // namespace fprofdoctor
