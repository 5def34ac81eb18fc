// The processes and threads of the run that is being watched. Their open handles keep their ids from being used again.
#pragma once

#include <map>

#include "host/proc.hpp"
#include "host/stopwatch.hpp"
#include "host/windows/win32.hpp"

namespace fprofdoctor::host {

struct WatchedThread {
  Handle handle = owned(nullptr);
  int process = 0;
  DWORD system_id = 0;
  ProcessStatus times;
  ProcessStatus times_at_last_tick;
  Stopwatch since_work;
};

struct WatchedProcess {
  Handle handle = owned(nullptr);
  int parent = 0;
  Path program;
  ProcessStatus times;  ///< The sum over its threads, also those that have ended.
};

struct Watched {
  std::map<int, WatchedProcess> processes;
  /// As on Linux, a process's first thread goes by the id of the process.
  std::map<int, WatchedThread> threads;
};
Watched& watched();

void watch_process(int id);
/// Reads the thread's clocks, and adds what is new to those of its process.
void update_times(WatchedThread& thread);

}  // namespace fprofdoctor::host
