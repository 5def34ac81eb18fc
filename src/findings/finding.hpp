#pragma once

#include "findings/check_id.hpp"
#include "findings/check_ids.hpp"
#include "findings/fix.hpp"

namespace fprofdoctor::findings {

enum class Severity : std::uint8_t { error, warning, note };
enum class Confidence : std::uint8_t { proven, likely, possible };
enum class Status : std::uint8_t { passed, failed, skipped, unknown };

/// In the user's source or build files. What is not known is empty, or 0.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::string function;
};

/// What confirms a candidate, or rules it out.
struct Test {
  std::string action;   ///< One command, or a question.
  std::string reading;  ///< Which outcome confirms it.

  [[nodiscard]] bool is_question() const { return action.ends_with('?'); }
};

struct Finding {
  Severity severity = Severity::error;
  Confidence confidence = Confidence::proven;
  std::string summary;
  Strings evidence;
  std::vector<Fix> fixes;  ///< Best first.
  std::optional<Location> location;
  std::optional<double> seconds;  ///< Of a reason for slowness: the time that it concerns.
  Test test;                      ///< Of a guess. The check's usual one is filled in.

  /// Changes that give the probe this fault, so that a fix for a build without sources can be tried there.
  std::optional<Changes> reproduction;
  /// A note that becomes a warning, and the cause of the errors, if one of its fixes cures them.
  bool suspect = false;
  /// A reason for slowness that stands only if one of its fixes is measured to gain.
  bool needs_gain = false;
  /// What `profile` says of it, if not the summary. Empty for nothing.
  std::optional<std::string> profile_remark;
  /// A watched run would tell more.
  bool wants_a_run = false;
  /// How much of the time it spoils. Among faults of one severity, the larger comes first.
  double share = 1;

  // The engine fills in the rest.
  CheckId id;
  std::string family;
  CheckId caused_by;
  bool bears_on_top_rows = false;  ///< Even as a note, so a short report still gives its fix.
  bool is_symptom = false;         ///< It says what the user sees, and not why.
  bool is_answer = false;          ///< To the user's complaint, as its cause or as a candidate.

  [[nodiscard]] bool serious() const { return severity != Severity::note; }
  /// A profile shows no fixes, so the first is made a part of its remark.
  void remark_with_fix() { profile_remark = summary + ". " + fixes.at(0).summary; }
  [[nodiscard]] bool is_about_speed() const { return family == "speed"; }
  [[nodiscard]] bool has_test() const { return !test.action.empty(); }
};

/// What one check concluded.
struct Outcome {
  Status status;
  std::string reason;
  std::optional<Finding> finding;

  Outcome(Status status, std::string reason) : status(status), reason(std::move(reason)) {}
  /// Implicit, so that a check can return its finding.
  Outcome(Finding found) : status(Status::failed), reason(found.summary), finding(std::move(found)) {}
};

inline Outcome passed(std::string reason) { return {Status::passed, std::move(reason)}; }
/// The check does not apply, or what it needs was not asked for.
inline Outcome skipped(std::string reason) { return {Status::skipped, std::move(reason)}; }
/// The check applies, and the evidence does not decide it.
inline Outcome unknown(std::string reason) { return {Status::unknown, std::move(reason)}; }

}  // namespace fprofdoctor::findings
