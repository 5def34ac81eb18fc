#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <csignal>
#include <functional>
#include <set>

#include "host/execution.hpp"
#include "host/process.hpp"

namespace fprofdoctor::host {

/// A pipe from a child. Both ends close on exec and with the object.
class Pipe {
 public:
  Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe();

  [[nodiscard]] int read_end() const { return read_end_; }
  [[nodiscard]] int write_end() const { return write_end_; }
  void close_write_end();
  /// What has arrived, up to a buffer's worth, without waiting. The read end closes at the end of the data.
  std::string take();

 private:
  int read_end_ = -1;
  int write_end_ = -1;
};

/// Which open files a child gets, beyond the three standard ones.
enum class Descriptors : std::uint8_t { none, inherited };

/// Starts the command, calling `in_child` between fork and exec. On failure, gives no id and fills in `execution`.
std::optional<pid_t> start_child(const Command& command, const std::function<void()>& in_child, Execution& execution,
                                 Descriptors descriptors = Descriptors::none);

/// All those of its process.
std::vector<pid_t> threads_of(pid_t thread);
std::vector<pid_t> children_of_thread(pid_t thread);
std::vector<pid_t> children_of(pid_t process);
/// A process and its descendants.
std::set<pid_t> tree_of(pid_t process);
/// Kills a child, its process group, and the descendants that have left the group.
void kill_tree(pid_t child);
void write_all(int descriptor, const char* bytes, ssize_t size);
void lower_limit(int resource, rlim_t most);

void record_ending(Execution& execution, int wait_status);
Execution ending_of(int wait_status);
Execution ending_of(const siginfo_t& news);
void record_usage(Execution& execution, const rusage& usage);
std::string signal_name(int signal);

}  // namespace fprofdoctor::host
