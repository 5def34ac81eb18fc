// What Linux's /proc tells about a process. Elsewhere, and for a process that is gone, everything is empty.
#pragma once

#include <sys/types.h>

#include "support/path.hpp"
#include "support/text.hpp"

namespace fprofdoctor {

struct ProcessStatus {
  double user_seconds = 0;
  double system_seconds = 0;
  bool blocks_timer = false;
  bool ignores_timer = false;
};
/// The times are those of all of its threads.
std::optional<ProcessStatus> process_status(pid_t id);

struct ThreadTimes {
  double running = 0;
  double queued = 0;
};
ThreadTimes thread_times(const Path& proc_folder);

Path proc_folder(pid_t id);
Path proc_link(pid_t id, const char* name);
pid_t process_of_thread(pid_t thread);
std::optional<std::string> process_variable(pid_t id, std::string_view name);

struct Mapping {
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t base;  ///< The start of the same file's first mapping.
  std::string file;
};
std::vector<Mapping> code_mappings(pid_t id);

}  // namespace fprofdoctor
