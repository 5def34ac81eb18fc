#include "diagnose/verify/outcome.hpp"

#include <algorithm>

#include "base/short_name.hpp"
#include "diagnose/target.hpp"
#include "gprof/model/distortion.hpp"
#include "gprof/real_run.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::diagnose {

namespace {

std::string top_rows(const gprof::GprofRun* run) {
  Strings rows;
  for (std::size_t i = 0; run != nullptr && i < std::min<std::size_t>(run->flat.rows.size(), 3); ++i) {
    if (i == 0 || run->flat.rows[i].seconds > 0)
      rows.push_back(
          fmt::format("{} {:.2f} s", short_name(gprof::row_name(run->flat.rows[i].name)), run->flat.rows[i].seconds));
  }
  return rows.empty() ? "none" : listed(rows);
}

}  // namespace

bool has_change(const Fix& fix, std::initializer_list<Change::Kind> kinds) {
  return std::ranges::any_of(
      fix.changes, [&](const Change& change) { return std::ranges::find(kinds, change.kind) != kinds.end(); });
}

bool has_error(const Judgement& judgement) {
  return std::ranges::find(judgement.findings, Severity::error, &Finding::severity) != judgement.findings.end();
}

bool is_much_smaller(const Finding& rest, const Finding& whole) { return rest.share < whole.share - 0.2; }

void mark_failed(Fix& fix, std::string how) {
  fix.verified = Verified::failed;
  fix.trial = std::move(how);
}

void mark_untested(Fix& fix, std::string why) {
  fix.verified = Verified::untested;
  fix.trial = std::move(why);
}

bool cures(Fix& fix, const Finding& finding, const Judgement& after) {
  const Finding* again = after.finding(finding.id);
  if (again != nullptr && (again->serious() || (!finding.serious() && !finding.suspect))) {
    mark_failed(
        fix, is_much_smaller(*again, finding) ? "it helps, but still " + again->summary : "the fault is still there");
    return false;
  }
  if (after.judged(finding.id)) return true;
  const auto cause = std::ranges::find_if(after.findings, is_cause);
  if (cause != after.findings.end()) {
    mark_failed(fix, "then: " + cause->summary);
  } else {
    mark_untested(fix, std::ranges::find(after.results, finding.id, &CheckResult::id)->reason);
  }
  return false;
}

Verified level_of(const Fix& fix, const Investigation& facts) { return facts.target().plan_trial(fix.changes).level; }

std::string what_changed(const Facts& before, const Investigation& after) {
  const auto* now = after.find<gprof::GprofRun>();
  if (now == nullptr || now->only_opened)
    return after.find<record::RunRecord>() == nullptr && after.target().makes_program()
               ? "from the rebuilt program; it was not run"
               : "";
  const auto* then = before.find<gprof::GprofRun>();
  if (after.target().plan_trial({}).level == Verified::build)
    return fmt::format("the top rows were {}, and are now {}", top_rows(then), top_rows(now));
  const std::string rows = counted(now->flat.rows.size(), "row");
  if (then == nullptr || !then->execution.succeeded()) return fmt::format("no report before, {} after", rows);
  if (then->flat.rows.size() == now->flat.rows.size()) return "";
  return fmt::format("{} before, {} after", counted(then->flat.rows.size(), "row"), now->flat.rows.size());
}

}  // namespace fprofdoctor::diagnose
