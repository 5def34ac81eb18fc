#pragma once

#include "checks/rule.hpp"
#include "diagnose/vocabulary.hpp"
#include "findings/report.hpp"

namespace fprofdoctor::diagnose {

struct Judgement {
  std::vector<CheckResult> results;
  std::vector<Finding> findings;
  bool doctor_faulted = false;

  [[nodiscard]] const Finding* finding(CheckId id) const;
  /// Whether the check ran to a pass or a finding.
  [[nodiscard]] bool judged(CheckId id) const;
};

/// Runs the checks, and puts each symptom under its cause. A check that throws becomes a result, and the rest still
/// run.
Judgement judge(const Facts& facts, const std::vector<checks::Check>& checks = checks::all_checks());

/// Worst first, with each cause followed by its symptoms.
std::vector<Finding> in_reading_order(std::vector<Finding> findings);
/// The causes keep their order.
std::vector<Finding> with_symptoms_after_causes(const std::vector<Finding>& findings);

Verdict verdict_of(const std::vector<Finding>& findings, const std::vector<CheckResult>& results);

}  // namespace fprofdoctor::diagnose
