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

Change change_between(const Measure& before, const Measure& now) {
  if (std::abs(now.seconds - before.seconds) <= 2 * std::hypot(before.error, now.error)) return Change::same;
  return now.seconds < before.seconds ? Change::faster : Change::slower;
}

void compare_rows(std::vector<ProfileTable::Function>& rows, const std::vector<ProfileTable::Function>& old_rows,
                  bool are_routines) {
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
    row.change = change_between(before, measure_of(row));
    if (!was_there && row.change != Change::same) row.change = Change::added;
    if (was_there) unpaired.erase(old);
  }
  for (const auto& [key, old] : unpaired) {
    if (measure_of(*old).seconds == 0) continue;
    rows.push_back({.symbol = old->symbol,
                    .name = old->name,
                    .part = old->part,
                    .inlined_into = old->inlined_into,
                    .module = old->module,
                    .users = old->users,
                    .baseline_seconds = measure_of(*old).seconds,
                    .change = change_between(measure_of(*old), {}) == Change::same ? Change::same : Change::gone});
  }
}

}  // namespace

void compare_with(ProfileTable& table, const ProfileTable& before) {
  table.baseline_seconds = before.seconds();
  table.change = change_between({before.seconds(), before.error_seconds}, {table.seconds(), table.error_seconds});
  compare_rows(table.functions, before.functions, false);
  compare_rows(table.routines, before.routines, true);
}

}  // namespace fprofdoctor::profile
