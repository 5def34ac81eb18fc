#pragma once

#include "profile/table.hpp"

namespace fprofdoctor::report {

struct Worker {
  std::string name;
  double seconds = 0;
  double waiting = 0;
  std::vector<profile::Profile::Index> parts;  ///< Its threads, among the table's parts.
  std::string host;

  [[nodiscard]] double work() const { return seconds - waiting; }
};

/// Those who share a run's work: its ranks or processes, or else its threads. One alone is no crew.
struct Crew {
  std::string_view title;
  bool are_processes = false;
  std::vector<Worker> workers;
  std::string imbalance;  ///< A sentence.
  std::string spread;     ///< Another, of ranks.
};

Crew crew_of(const profile::ProfileTable& table);

}  // namespace fprofdoctor::report
