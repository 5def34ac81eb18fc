#include "report/reasons.hpp"

#include <cmath>

#include "base/short_name.hpp"
#include "profile/baseline.hpp"
#include "report/profile_wording.hpp"

namespace fprofdoctor::report {

std::vector<const Finding*> main_reasons_in(const findings::JudgedProfile& judged) {
  std::vector<const Finding*> reasons;
  for (const Finding& finding : judged.findings) {
    if (finding.is_about_speed() && reasons.size() < 3) reasons.push_back(&finding);
  }
  return reasons;
}

std::vector<const Fix*> advised_fixes_of(const Finding& reason) {
  std::vector<const Fix*> fixes;
  for (const Fix& fix : reason.fixes) {
    if (fix.worked() || (fixes.empty() && fix.verified != Verified::failed)) fixes.push_back(&fix);
  }
  return fixes;
}

std::string prospect_of(const Fix& fix, const Finding& reason) {
  if (fix.worked()) return fmt::format("Measured: {}.", fix.trial);
  const auto gives_bound = [](const std::string& line) { return contains(line, "save at most"); };
  if (reason.id == id::load_imbalance && std::ranges::any_of(reason.evidence, gives_bound)) return "";
  return fmt::format("Not measured: it can save at most {} of the time.", percent(std::min(reason.share, 1.0), 1));
}

bool is_part_of(const Fix& fix, const std::optional<Fix>& combined) {
  return combined && fix.worked() && std::ranges::all_of(fix.changes, [&](const Change& change) {
           return std::ranges::count(combined->changes, change) > 0;
         });
}

std::string sentence_on_best(const Fix& combined) {
  return fmt::format("With {}, the run is {}.", combined.summary, combined.trial);
}

std::vector<Shift> shifts_in(const profile::ProfileTable& table) {
  std::vector<Shift> shifts;
  for (const profile::ProfileTable::Line& line : table.lines) {
    if (line.baseline_seconds && !line.file.empty())
      shifts.push_back({fmt::format("{}, in {}", place_of(line), short_name(line.function, 40)), line.text,
                        *line.baseline_seconds, table.cost_of(line)});
  }
  for (const profile::ProfileTable::LibraryRoutine& routine : table.library_routines) {
    if (routine.baseline_seconds)
      shifts.push_back({fmt::format("{} [{}]", short_name(routine.name, 50), routine.module), "",
                        *routine.baseline_seconds, routine.seconds});
  }
  const auto size_of = [](const Shift& shift) { return std::abs(shift.now - shift.before); };
  std::erase_if(shifts, [&](const Shift& shift) {
    return size_of(shift) <= std::max(3 * error_of_change(table, shift.before, shift.now), 0.02 * table.seconds());
  });
  std::ranges::stable_sort(shifts, std::greater(), size_of);
  return shifts;
}

}  // namespace fprofdoctor::report
