#include <algorithm>
#include <map>
#include <set>

#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::checks::ranks_share_cores {

namespace {

Outcome judge(const Facts& facts) {
  std::map<std::set<unsigned>, std::set<int>> ranks_by_cores;
  for (const record::Trace::Process& process : need_trace(facts).processes) {
    if (process.rank && !process.cores.empty()) ranks_by_cores[process.cores].insert(*process.rank);
  }
  for (const auto& [cores, unused] : ranks_by_cores) {
    std::set<int> confined;
    for (const auto& [other_cores, ranks] : ranks_by_cores) {
      if (std::ranges::includes(cores, other_cores)) confined.insert(ranks.begin(), ranks.end());
    }
    if (confined.size() <= cores.size()) continue;
    Strings numbers;
    for (const unsigned core : cores) numbers.push_back(std::to_string(core));
    return Finding{
        .severity = Severity::warning,
        .summary = fmt::format("{} share {}, so they spend their time waiting for each other",
                               counted(confined.size(), "rank"), counted(cores.size(), "core")),
        .evidence = {fmt::format("The system lets them use only core {}.", listed(numbers, 8)),
                     "A rank that waits keeps its core busy, while the rank that it waits for cannot run."},
        .fixes = {{fmt::format("Start at most {} here, or ask for more cores", counted(cores.size(), "rank"))}}};
  }
  return passed("each rank can have a core of its own");
}

}  // namespace

Rule rule() { return {.judge = judge}; }

}  // namespace fprofdoctor::checks::ranks_share_cores
