#include "profile/baseline.hpp"

#include <cmath>
#include <map>
#include <tuple>

namespace fprofdoctor::profile {

namespace {

using Change = ProfileTable::Change;

struct Measure {
  double seconds = 0;
  double error = 0;
};

/// One run of a program differs from the next by about this much.
constexpr double noise_of_a_run = 0.05;

/// A routine that has all of a clocked run has no error from sampling, but for its last sample.
double clocked_error_of(const Measure& part, double whole_seconds) {
  if (part.seconds <= 0) return part.error;
  const double of_share = part.error * std::sqrt(std::max(0.0, 1 - part.seconds / whole_seconds));
  const double one_sample = part.error * part.error / part.seconds;
  return std::min(part.error, std::hypot(of_share, noise_of_a_run * part.seconds, one_sample));
}

double error_between(const ProfileTable& table, const Measure& before, const Measure& now) {
  if (!table.is_clocked || !table.baseline_is_clocked) return std::hypot(before.error, now.error);
  return std::hypot(clocked_error_of(before, table.baseline_seconds.value_or(0)),
                    clocked_error_of(now, table.seconds()));
}

Change change_between(const ProfileTable& table, const Measure& before, const Measure& now) {
  if (std::abs(now.seconds - before.seconds) <= 2 * error_between(table, before, now)) return Change::same;
  return now.seconds < before.seconds ? Change::faster : Change::slower;
}

void compare_rows(ProfileTable& table, const std::vector<ProfileTable::Function>& old_rows, bool are_routines) {
  std::vector<ProfileTable::Function>& rows = are_routines ? table.routines : table.functions;
  // The program may have another file name, and a routine's pieces differ from build to build.
  const auto key_of = [&](const ProfileTable::Function& row) {
    return std::tuple(row.name, are_routines ? "" : row.part, row.inlined_into, row.users);
  };
  const auto measure_of = [&](const ProfileTable::Function& row) {
    return are_routines ? Measure{row.cost(), row.cost_error()} : Measure{row.seconds, row.error_seconds};
  };
  // Rows with one name are paired in the order of their cost.
  std::multimap<decltype(key_of(rows[0])), const ProfileTable::Function*> unpaired;
  for (const ProfileTable::Function& row : old_rows) unpaired.emplace(key_of(row), &row);
  for (ProfileTable::Function& row : rows) {
    const auto old = unpaired.lower_bound(key_of(row));
    const bool was_there = old != unpaired.end() && old->first == key_of(row);
    const Measure before = was_there ? measure_of(*old->second) : Measure();
    row.baseline_seconds = before.seconds;
    row.baseline_total_seconds = was_there ? old->second->total_seconds : 0;
    row.change = change_between(table, before, measure_of(row));
    if (!was_there && row.change != Change::same) row.change = Change::added;
    if (was_there) unpaired.erase(old);
  }
  for (const auto& [key, old] : unpaired) {
    if (measure_of(*old).seconds == 0) continue;
    rows.push_back(
        {.symbol = old->symbol,
         .name = old->name,
         .part = old->part,
         .inlined_into = old->inlined_into,
         .module = old->module,
         .users = old->users,
         .baseline_seconds = measure_of(*old).seconds,
         .baseline_total_seconds = old->total_seconds,
         .change = change_between(table, measure_of(*old), {}) == Change::same ? Change::same : Change::gone});
  }
}

/// An edit moves lines, so they are paired by their text first, and then by their number.
void compare_lines(ProfileTable& table, const ProfileTable& before) {
  enum class Match : std::uint8_t { both, text, number };
  using Key = std::tuple<std::string, std::string, std::string, std::uint32_t>;
  std::vector<bool> is_paired(before.lines.size());
  for (const Match match : {Match::both, Match::text, Match::number}) {
    const auto key_of = [&](const ProfileTable::Line& line) {
      return Key(base_name(line.file), line.function, match == Match::number ? "" : line.text,
                 match == Match::text ? 0 : line.line);
    };
    std::multimap<Key, std::size_t> unpaired;
    for (std::size_t i = 0; i < before.lines.size(); ++i) {
      if (!is_paired[i] && (match != Match::text || !before.lines[i].text.empty()))
        unpaired.emplace(key_of(before.lines[i]), i);
    }
    for (ProfileTable::Line& line : table.lines) {
      const auto old = line.baseline_seconds ? decltype(unpaired)::node_type() : unpaired.extract(key_of(line));
      if (!old) continue;
      line.baseline_seconds = before.cost_of(before.lines[old.mapped()]);
      is_paired[old.mapped()] = true;
    }
  }
  for (ProfileTable::Line& line : table.lines) line.baseline_seconds = line.baseline_seconds.value_or(0);
  for (std::size_t i = 0; i < before.lines.size(); ++i) {
    const ProfileTable::Line& old = before.lines[i];
    if (!is_paired[i] && before.cost_of(old) > 0)
      table.lines.push_back({old.file, old.line, old.function, old.text, 0, 0, {}, 0, 0, before.cost_of(old)});
  }
}

void compare_library_routines(std::vector<ProfileTable::LibraryRoutine>& rows,
                              const std::vector<ProfileTable::LibraryRoutine>& old_rows) {
  std::map<std::string, ProfileTable::LibraryRoutine> unpaired;
  for (const ProfileTable::LibraryRoutine& old : old_rows) unpaired[old.name] = old;
  for (ProfileTable::LibraryRoutine& row : rows) {
    const auto old = unpaired.extract(row.name);
    row.baseline_seconds = old ? old.mapped().seconds : 0;
  }
  for (const auto& [name, old] : unpaired) rows.push_back({name, old.module, 0, old.seconds});
}

}  // namespace

double error_of_change(const ProfileTable& table, double seconds_before, double seconds_now) {
  const auto sampled = [&](double seconds) { return Measure{seconds, std::sqrt(seconds / table.rate)}; };
  return error_between(table, sampled(seconds_before), sampled(seconds_now));
}

void compare_with(ProfileTable& table, const ProfileTable& before) {
  table.baseline_seconds = before.seconds();
  table.baseline_is_clocked = before.is_clocked;
  table.change =
      change_between(table, {before.seconds(), before.error_seconds}, {table.seconds(), table.error_seconds});
  compare_rows(table, before.functions, false);
  compare_rows(table, before.routines, true);
  if (!table.lines.empty() && !before.lines.empty()) compare_lines(table, before);
  if (table.source == before.source) compare_library_routines(table.library_routines, before.library_routines);
}

}  // namespace fprofdoctor::profile
