#include <functional>

#include "binary/library_routines.hpp"
#include "binary/runtime_work.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "profile/totals.hpp"

namespace fprofdoctor::checks::runtime_routine_hot {

namespace {

using Shares = std::vector<std::pair<std::string, double>>;

Shares shares_in(const profile::Profile& recorded) {
  const profile::Totals totals = profile::totals_of(recorded);
  Shares shares;
  for (std::size_t i = 0; i < recorded.functions.size(); ++i) {
    if (!recorded.functions[i].users && totals.samples[i] >= 3)
      shares.emplace_back(gprof::row_name(recorded.functions[i].symbol), totals.fraction(totals.samples[i]));
  }
  std::ranges::stable_sort(shares, std::greater(), &Shares::value_type::second);
  return shares;
}

Shares shares_of_rows(const Facts& facts) {
  Shares shares;
  if (const std::optional<PrintedTable> table = timed_table(facts)) {
    for (const gprof::FlatRow& row : table->flat.rows) shares.emplace_back(row.name, row.percent / 100);
    return shares;
  }
  if (const auto* recorded = facts.find<RecordedRun>()) return shares_in(*recorded->profile);
  const auto& totals = facts.need<profile::Totals>();
  const auto& map = facts.need<binary::CodeMap>();
  for (const std::size_t i : routines_where(facts, [](const binary::Routine& routine) { return !routine.users; })) {
    if (totals.is_material(totals.samples[i]))
      shares.emplace_back(gprof::row_name(map.routines[i].symbol), totals.fraction(totals.samples[i]));
  }
  return shares;
}

Fix callers_fix() {
  return {"Find which of your routines call them, with a profiler that records stacks, such as perf record -g"};
}

Outcome judge(const Facts& facts) {
  need_users_code(facts);
  Finding finding{.severity = Severity::note, .fixes = {callers_fix()}};
  double share = 0;
  Strings explained;
  const Shares shares = shares_of_rows(facts);
  for (const auto& [name, part] : at_most(12, shares)) {
    const std::string work = binary::work_of(name);
    if (work.empty() || part < 0.02) continue;
    share += part;
    if (has_word(explained, work)) continue;
    explained.push_back(work);
    finding.evidence.push_back(fmt::format("{} ({}) {}.", short_name(name, 40), percent(part, 1), work));
  }
  if (facts.find<RecordedRun>() != nullptr)
    finding.fixes = {{"Do less of that work; the profile's table of lines shows which of yours cause it"}};
  if (share < 0.2) return passed("the top rows are your own routines");
  finding.summary = fmt::format(
      "{} of the time is in routines of the compiler's libraries, which your code calls without naming them",
      percent(std::min(share, 1.0), 1));
  finding.profile_remark = "";
  return finding;
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .triage = {
          .explains = {{Symptom::strange_rows, usual},
                       {Symptom::wrong_names, rare},
                       {Symptom::vague, if_shown},
                       {Symptom::slow, if_shown}},
          .cause =
              "The strange rows are routines of the compiler's libraries, which your code calls without naming them",
          .test = {"Do their names start with an underscore, or with std::?", "If so, this is it"},
          .fix = callers_fix()}};
}

}  // namespace fprofdoctor::checks::runtime_routine_hot
