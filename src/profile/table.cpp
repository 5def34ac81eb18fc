#include "profile/table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "base/interned.hpp"
#include "profile/call_graph.hpp"
#include "profile/call_tree.hpp"
#include "profile/lines.hpp"
#include "profile/peers.hpp"
#include "profile/rows.hpp"
#include "profile/totals.hpp"

namespace fprofdoctor::profile {

namespace {

/// A row is large, so each is moved only once.
void put_greatest_first(std::vector<ProfileTable::Function>& rows, const auto& key) {
  std::vector<ProfileTable::Function*> order;
  order.reserve(rows.size());
  for (ProfileTable::Function& row : rows) order.push_back(&row);
  std::ranges::stable_sort(order, std::greater(), [&](const ProfileTable::Function* row) { return key(*row); });
  std::vector<ProfileTable::Function> sorted;
  sorted.reserve(rows.size());
  for (ProfileTable::Function* row : order) sorted.push_back(std::move(*row));
  rows = std::move(sorted);
}

struct Tally {
  double own = 0;
  double own_variance = 0;
  double library = 0;
  double library_variance = 0;
  std::map<Profile::Index, double> by_worker;
};

ProfileTable::Spread spread_of(const std::map<Profile::Index, double>& by_worker, std::size_t workers, double rate) {
  std::vector<double> seconds(by_worker.size() < workers ? 1 : 0);
  double sum = 0;
  for (const auto& [worker, samples] : by_worker) {
    seconds.push_back(samples / rate);
    sum += samples;
  }
  const double mean = sum / rate / static_cast<double>(workers);
  return {std::min(std::ranges::min(seconds), mean), mean, std::max(std::ranges::max(seconds), mean)};
}

std::vector<ProfileTable::Function> rows_of(const Profile& profile, bool by_line, Rows::Pieces pieces) {
  Rows rows(profile, by_line, pieces);
  add_call_graph(rows, profile);
  const std::set<Profile::Index> peers = peers_of(profile);
  Interned<std::pair<std::optional<int>, Profile::Index>> processes;
  std::vector<Profile::Index> process_of(profile.parts.size());
  for (const Profile::Index part : peers) process_of[part] = processes.number_of(profile.parts[part].worker());
  const bool by_process = processes.values().size() > 1;
  const std::size_t workers = by_process ? processes.values().size() : peers.size();
  const auto cause_of = [&](Profile::Index stack) {
    const std::vector<Profile::Index>& frames = profile.stacks[stack];
    return rows.of_location(profile.locations[frames[profile.users_frame(frames) % frames.size()]]);
  };
  for (const Profile::Wait& wait : profile.waits) {
    const Rows::Row row = cause_of(wait.stack);
    rows[row].blocked_seconds += wait.seconds;
  }

  std::vector<Tally> tallies(rows.size());
  for (const Profile::Sample& sample : profile.samples) {
    const std::vector<Profile::Index>& stack = profile.stacks[sample.stack];
    const Profile::Index worker = by_process ? process_of[sample.part] : sample.part;
    Tally& innermost = tallies[rows.of_location(profile.location_of(sample))];
    innermost.own += sample.weight;
    innermost.own_variance += sample.variance();
    if (peers.contains(sample.part)) innermost.by_worker[worker] += sample.weight;
    rows[cause_of(sample.stack)].kernel_seconds += sample.kernel_seconds;
    const std::size_t frame = profile.users_frame(stack);
    if (frame == 0 || frame == stack.size()) continue;
    Tally& cause = tallies[rows.of_location(profile.locations[stack[frame]])];
    cause.library += sample.weight;
    cause.library_variance += sample.variance();
    if (rows.are_folded() && peers.contains(sample.part)) cause.by_worker[worker] += sample.weight;
  }
  for (Rows::Row i = 0; i < rows.size(); ++i) {
    ProfileTable::Function& row = rows[i];
    row.samples = static_cast<std::uint64_t>(tallies[i].own);
    row.seconds = static_cast<double>(row.samples) / profile.rate;
    row.error_seconds = std::sqrt(tallies[i].own_variance) / profile.rate;
    row.library_seconds = tallies[i].library / profile.rate;
    row.library_error_seconds = std::sqrt(tallies[i].library_variance) / profile.rate;
    if (workers > 1) row.spread = spread_of(tallies[i].by_worker, workers, profile.rate);
  }
  std::vector<ProfileTable::Function> all = std::move(rows).take();
  std::erase_if(all, [](const ProfileTable::Function& row) {
    return row.total_seconds == 0 && row.blocked_seconds < least_wait && !row.calls && row.recursive_calls == 0;
  });
  return all;
}

void mark_namesakes(std::vector<ProfileTable::Function>& rows) {
  if (std::ranges::all_of(rows, [&](const ProfileTable::Function& row) { return row.module == rows[0].module; }))
    return;
  std::map<std::string_view, std::set<std::string_view>> homes;
  for (const ProfileTable::Function& row : rows) homes[row.name].insert(row.module);
  for (ProfileTable::Function& row : rows) row.has_namesake = homes[row.name].size() > 1;
}

std::vector<ProfileTable::Part> parts_of(const Profile& profile) {
  std::vector<ProfileTable::Part> parts;
  for (const Profile::Part& part : profile.parts) parts.push_back({part});
  for (const Profile::Index peer : peers_of(profile)) parts[peer].is_peer = true;
  for (const Profile::Sample& sample : profile.samples) {
    if (sample.part >= parts.size()) continue;
    parts[sample.part].seconds += sample.weight;
    if (profile.runtime_of(profile.stacks[sample.stack]) != Profile::Runtime::other)
      parts[sample.part].waiting_seconds += sample.weight;
  }
  for (ProfileTable::Part& part : parts) {
    part.seconds /= profile.rate;
    part.waiting_seconds /= profile.rate;
  }
  return parts;
}

}  // namespace

ProfileTable table_of(const Profile& profile, bool by_line) {
  const bool is_recording = profile.source == Profile::Source::recording;
  ProfileTable table{.executable = profile.modules.at(0),
                     .source = profile.source,
                     .by_line = by_line,
                     .files = is_recording ? 1 : profile.parts.size(),
                     .samples = totals_of(profile).total,
                     .rate = profile.rate,
                     .functions = rows_of(profile, by_line, Rows::Pieces::apart),
                     .routines = rows_of(profile, by_line, Rows::Pieces::folded),
                     .library_routines = library_routines_of(profile),
                     .inlined_seconds = inlined_time_of(profile).samples / profile.rate,
                     .wall_seconds = profile.run.wall_seconds,
                     .sampler = profile.run.sampler,
                     .parts = parts_of(profile),
                     .missing_ranks = profile.run.missing_ranks,
                     .remarks = profile.remarks};
  // As in gprof's flat profile, a routine that only calls others has no row.
  if (!is_recording)
    std::erase_if(table.functions, [](const ProfileTable::Function& row) {
      return row.samples == 0 && !row.calls && row.recursive_calls == 0;
    });
  std::erase_if(table.routines, [](const ProfileTable::Function& row) { return !row.users; });
  mark_namesakes(table.routines);
  put_greatest_first(table.functions, [](const ProfileTable::Function& row) {
    return std::tuple(row.samples, row.calls, row.total_seconds);
  });
  put_greatest_first(table.routines, [](const ProfileTable::Function& row) {
    return std::tuple(row.cost(), row.total_seconds, row.calls);
  });
  double unseen_seconds = 0;
  for (const Profile::Sample& sample : profile.samples) {
    const std::vector<Profile::Index>& stack = profile.stacks[sample.stack];
    if (is_recording && profile.is_unseen(sample)) unseen_seconds += sample.weight / profile.rate;
    table.error_seconds += sample.variance();
    table.kernel_seconds += sample.kernel_seconds;
    if (sample.cut) table.cut_samples += static_cast<std::uint64_t>(sample.weight);
    if (profile.users_frame(stack) == stack.size()) table.ownerless_seconds += sample.weight / profile.rate;
  }
  table.is_clocked = is_recording && unseen_seconds < 0.03 * table.seconds();
  for (const Profile::Wait& wait : profile.waits) table.blocked_seconds += wait.seconds;
  table.error_seconds = std::sqrt(table.error_seconds) / profile.rate;
  if (by_line || is_recording) table.lines = lines_of(profile);
  if (is_recording) table.tree = call_tree_of(profile, by_line, 0.01 * table.seconds());
  return table;
}

}  // namespace fprofdoctor::profile
