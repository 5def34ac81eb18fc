#include "report/terminal/profile_page.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace fprofdoctor::report {

namespace {

using profile::ProfileTable;

struct Worker {
  std::string name;
  double seconds = 0;
  double waiting = 0;

  [[nodiscard]] double work() const { return seconds - waiting; }
};

std::string process_name(const profile::Profile::Part& part) {
  if (part.rank) return fmt::format("rank {}", *part.rank);
  return part.pid ? fmt::format("process {}", *part.pid) : fmt::format("file {}", part.process + 1);
}

void add_table(ProfilePage& page, std::string_view title, std::vector<Worker> workers, bool all_count = false) {
  std::ranges::stable_sort(workers, std::greater(), &Worker::work);
  const bool waits = std::ranges::any_of(workers, [](const Worker& worker) { return worker.waiting > 0; });
  page.share_heading(fmt::format("{}, the busiest first", title), waits ? "  working  in MPI or OpenMP" : "");
  const std::size_t shown = page.shown(workers, 16).size();
  for (std::size_t i = 0; i < workers.size(); ++i) {
    const Worker& worker = workers[i];
    if (i + 1 < shown || i + 1 == workers.size())
      page.share_row(worker.seconds, waits ? fmt::format(" {:8.2f} {:17.2f}", worker.work(), worker.waiting) : "",
                     worker.name);
    else if (i + 1 == shown)
      page.row("", fmt::format("... {} more", workers.size() - shown));
  }
  // A helper that hardly runs is not one of those who share the work.
  const double most = std::ranges::max(workers, {}, &Worker::seconds).seconds;
  const std::size_t helpers =
      all_count ? 0 : std::erase_if(workers, [&](const Worker& worker) { return worker.seconds < 0.02 * most; });
  double work = 0;
  for (const Worker& worker : workers) work += worker.work();
  if (workers.size() < 2 || work <= 0) return;
  const double mean = work / static_cast<double>(workers.size());
  page.sentence(fmt::format("Imbalance: {} works {:.2f} times the mean of {:.2f} s{}.", workers[0].name,
                            workers[0].work() / mean, mean,
                            helpers > 0 ? fmt::format(", leaving out {} that hardly ran", helpers) : ""));
}

}  // namespace

void add_workers(ProfilePage& page) {
  const ProfileTable& table = page.table();
  std::map<profile::Profile::Index, std::vector<Worker>> threads;
  std::map<profile::Profile::Index, Worker> by_process;
  for (const ProfileTable::Part& part : table.parts) {
    threads[part.who.process].push_back(
        {part.who.thread ? fmt::format("thread {}", *part.who.thread) : "further threads", part.seconds,
         part.waiting_seconds});
    Worker& process = by_process[part.who.process];
    process = {process_name(part.who), process.seconds + part.seconds, process.waiting + part.waiting_seconds};
  }
  std::vector<Worker> processes;
  for (const auto& [index, process] : by_process) processes.push_back(process);
  if (processes.size() > 1) {
    add_table(page, table.parts[0].who.rank ? "Ranks" : "Processes", processes, table.parts[0].who.rank.has_value());
    if (table.parts[0].who.rank) page.sentence("--rank N shows one of them alone, with its threads.");
  } else if (table.parts.size() > 1) {
    add_table(page, "Threads", threads.begin()->second);
  }
  if (table.routines.empty() || !table.routines[0].spread) return;
  page.heading(fmt::format("Seconds in one {}", processes.size() > 1 ? "process" : "thread"),
               "   least     mean greatest  routine");
  for (const ProfileTable::Function& row : page.shown(table.routines, 5)) {
    if (row.spread && row.cost() > 0)
      page.row(fmt::format("{:8.2f} {:8.2f} {:8.2f}  ", row.spread->least, row.spread->mean, row.spread->greatest),
               row.name);
  }
}

}  // namespace fprofdoctor::report
