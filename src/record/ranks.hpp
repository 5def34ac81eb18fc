// What launchers and batch systems tell a process through its variables. Each has names of its own.
#pragma once

#include <optional>

#include "host/environment.hpp"

namespace fprofdoctor::record {

struct Rank {
  std::optional<int> number;
  int of = 0;  ///< How many the job has; 0 if its launcher does not say.
};

/// Of a process that the doctor watches.
Rank rank_in(const host::Environment& variables);

/// How a process was started.
struct Launch {
  Rank rank;
  std::string job;              ///< The same for all ranks of a job, and fit for a file's name. Empty outside one.
  bool is_batch = false;        ///< Nobody is there to try again.
  bool is_one_of_many = false;  ///< It is a rank, or a task of an array.

  [[nodiscard]] bool speaks() const { return rank.number.value_or(0) == 0; }
};

/// `ancestors` are the command lines of its parent, and of those before.
Launch launch_in(const host::Environment& variables, const std::vector<Strings>& ancestors);
Launch own_launch();

/// Its ranks are not its descendants, even on its own machine.
bool is_remote_starter(std::string_view program);
/// Whether the ranks that this runner starts may be out of a tracer's reach.
bool starts_ranks_elsewhere(const Strings& runner, const host::Environment& variables);

}  // namespace fprofdoctor::record
