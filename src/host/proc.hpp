// What the system tells about a process of a watched run. For one that is gone, everything is empty.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/address.hpp"
#include "base/paging.hpp"
#include "base/path.hpp"

namespace fprofdoctor::host {

struct ProcessStatus {
  double user_seconds = 0;
  double system_seconds = 0;
  bool blocks_timer = false;
  bool ignores_timer = false;
  bool is_runnable = false;
  bool is_asleep = false;            ///< One that is stopped is neither.
  std::uint64_t caught_signals = 0;  ///< A bit for each, from the lowest.
  unsigned core = 0;                 ///< Where it ran last.
  bool shuns_traps = false;          ///< It blocks or ignores SIGTRAP, which a single step would undo.
  std::uint64_t page_faults = 0;     ///< Those that needed no disk.
  bool is_loaded = false;            ///< It is not in the middle of an exec.

  [[nodiscard]] double cpu_seconds() const { return user_seconds + system_seconds; }
};
/// The times are those of all of its threads.
std::optional<ProcessStatus> process_status(int id);
std::optional<ProcessStatus> thread_status(int thread);
/// Of the thread's whole process.
Paging paging_of(int thread);
/// The cores that it may use.
std::set<unsigned> allowed_cores(int id);
/// Shorter than `size` where its memory ends, and empty if the system will not show it.
std::string read_memory(int id, std::uint64_t address, std::size_t size);

struct ThreadTimes {
  double running = 0;
  double queued = 0;
  bool operator==(const ThreadTimes&) const = default;
};
ThreadTimes thread_times(int thread);

/// On Linux it opens the running file, even if that has since been rebuilt.
Path executable_of(int id);
Path executable_name(int id);
/// The file that a living process knows by this name.
Path file_seen_by(int id, const std::string& file, bool is_program);
/// A name under which the file that a process knows as `file` can be read for as long as the doctor runs, even if it is
/// removed, or lies in a container.
Path hold_file(int id, const std::string& file, bool is_program);
Path working_folder_of(int id);
struct Lineage {
  int process = 0;
  int parent = 0;
};
Lineage lineage_of(int thread);
inline int process_of_thread(int thread) { return lineage_of(thread).process; }
/// NAME=value, as it started with them.
std::vector<std::string> process_variables(int id);
std::vector<std::string> command_of(int id);

struct Mapping {
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t base;  ///< Where the loader put the file's first page.
  std::string file;
  std::uint64_t offset = 0;  ///< Of `start`, in the file.

  [[nodiscard]] bool holds(std::uint64_t address) const { return Range{start, end}.holds(address); }
  bool operator==(const Mapping&) const = default;
};
std::vector<Mapping> code_mappings(int id);
/// Quick, but only some systems can tell, and only of a file that is laid out in the usual way.
std::optional<Mapping> code_mapping_at(int id, std::uint64_t address);
/// These two need no leave to read the process's memory. `file` is where the mapped file can be read.
std::string read_source_of(const Mapping& code, const Path& file, std::uint64_t address, std::size_t size);
std::string file_mapped_as(int id, const Mapping& code);
/// From the text of /proc/PID/maps.
std::vector<Mapping> code_mappings_in(std::string_view maps);

}  // namespace fprofdoctor::host
