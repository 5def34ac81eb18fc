#include "report/terminal/profile_page.hpp"

#include <algorithm>

#include "report/crew.hpp"

namespace fprofdoctor::report {

namespace {

using profile::ProfileTable;

void add_table(ProfilePage& page, const Crew& crew) {
  std::vector<Worker> workers = crew.workers;
  std::ranges::stable_sort(workers, std::greater(), &Worker::work);
  const bool waits = std::ranges::any_of(workers, [](const Worker& worker) { return worker.waiting > 0; });
  page.share_heading(fmt::format("{}, the busiest first", crew.title), waits ? "  working  in MPI or OpenMP" : "");
  const std::size_t shown = page.shown(workers, 8).size();
  const bool has_hosts =
      std::ranges::any_of(workers, [&](const Worker& worker) { return worker.host != workers[0].host; });
  for (std::size_t i = 0; i < workers.size(); ++i) {
    const Worker& worker = workers[i];
    if (i + 1 < shown || i + 1 == workers.size())
      page.share_row(worker.seconds, waits ? fmt::format(" {:8.2f} {:17.2f}", worker.work(), worker.waiting) : "",
                     worker.name, has_hosts ? " on " + worker.host : "");
    else if (i + 1 == shown)
      page.row("", fmt::format("... {} more", workers.size() - shown));
  }
  if (!crew.imbalance.empty()) page.sentence(crew.imbalance);
}

}  // namespace

void add_workers(ProfilePage& page) {
  const ProfileTable& table = page.table();
  const Crew crew = crew_of(table);
  if (!crew.workers.empty()) add_table(page, crew);
  if (crew.are_processes && table.parts[crew.workers[0].parts[0]].who.rank)
    page.sentence("--rank N shows one of them alone, with its threads.");
  if (table.routines.empty() || !table.routines[0].spread) return;
  page.heading(fmt::format("Seconds in one {}", crew.are_processes ? "process" : "thread"),
               "   least     mean greatest  routine");
  for (const ProfileTable::Function& row : page.shown(table.routines, 5)) {
    if (row.spread && row.cost() > 0)
      page.row(fmt::format("{:8.2f} {:8.2f} {:8.2f}  ", row.spread->least, row.spread->mean, row.spread->greatest),
               row.name);
  }
}

}  // namespace fprofdoctor::report
