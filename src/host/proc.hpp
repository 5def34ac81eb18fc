// What Linux's /proc tells about a process. Elsewhere, and for a process that is gone, everything is empty.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/path.hpp"

namespace fprofdoctor::host {

struct ProcessStatus {
  double user_seconds = 0;
  double system_seconds = 0;
  bool blocks_timer = false;
  bool ignores_timer = false;
};
/// The times are those of all of its threads.
std::optional<ProcessStatus> process_status(int id);

struct ThreadTimes {
  double running = 0;
  double queued = 0;
};
ThreadTimes thread_times(const Path& proc_folder);

Path proc_folder(int id);
Path proc_link(int id, const char* name);
int process_of_thread(int thread);
std::optional<std::string> process_variable(int id, std::string_view name);

struct Mapping {
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t base;  ///< The start of the same file's first mapping.
  std::string file;
};
std::vector<Mapping> code_mappings(int id);

}  // namespace fprofdoctor::host
