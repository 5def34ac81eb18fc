#pragma once

#include "base/shell.hpp"
#include "findings/finding.hpp"
#include "profile/survey.hpp"
#include "record/ledger.hpp"

namespace fprofdoctor::findings {

enum class Verdict : std::uint8_t { healthy, misleading, broken, unknown };

struct CheckResult {
  CheckId id;
  Status status = Status::unknown;
  std::string reason;
  bool is_doctors_fault = false;
};

/// One stage on the way from source to report: build, run, read.
struct Stage {
  Status status = Status::unknown;
  std::string text;
};

/// Something that those who answer on a forum always have to ask for.
struct Detail {
  std::string title;
  Strings lines;
};

struct CompilerRow {
  std::string path;
  std::string language;
  std::string version;
  std::string target;
  std::string installation;
  std::string distribution;
  bool examined = false;
  std::string result;  ///< With --all.
};

/// What would settle something that a report leaves open: a command or a question.
struct NextStep {
  std::string command;
  std::string question;
  std::string why;
};

/// What gprof prints, beside the truth. Each is the costliest first.
struct Contrast {
  std::vector<record::Ledger::Part> printed;
  std::vector<record::Ledger::Part> truth;
  bool is_recorded = false;
};

struct Report {
  Verdict verdict = Verdict::unknown;
  std::string scope;           ///< What the verdict speaks of.
  std::vector<NextStep> next;  ///< Best first.
  std::string subject;
  Strings choices;  ///< What was chosen on the user's behalf.
  std::vector<Stage> stages;
  std::vector<Finding> findings;  ///< Worst first; a symptom follows its cause.
  std::optional<Fix> combined_fix;
  std::optional<record::Ledger> ledger;
  std::vector<CheckResult> checks;
  std::vector<CompilerRow> compilers;
  std::vector<Detail> details;
  Strings commands;  ///< Every command that was run.
  std::string invocation;
  Shell shell = Shell::sh;  ///< What the commands are quoted for.
  Strings ignored;          ///< The causes that were found, and that --ignore has dropped.
  bool doctor_faulted = false;
  bool run_failed = false;
  bool is_reply = false;  ///< To someone's post, and not a post of the user's own.

  // For a page. A stored report has neither.
  std::optional<Contrast> contrast;
  std::optional<profile::Survey> survey;  ///< Of the watched run.

  // Of `build`.
  Strings programs;
  std::string recipe;
  std::string log;
};

}  // namespace fprofdoctor::findings
