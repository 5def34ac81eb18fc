#pragma once

#include "formats/command_line.hpp"
#include "model/build_script.hpp"
#include "model/finding.hpp"
#include "model/ledger.hpp"
#include "model/toolchain.hpp"

namespace fprofdoctor {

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
  Words lines;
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

/// How the user builds and reads the program, as far as that is known. Fixes are spelled against it.
struct Recipe {
  Language language = Language::fortran;
  Words compiler;
  Words compile_flags;
  Words link_flags;
  std::vector<Words> sample_build;
  Words sample_run;  ///< The doctor's own build is gone by the time that a fix is read.
  Words gprof;
  std::string executable;
  Words profiles;
  std::string profiles_stem;  ///< If set, the profiles are all of the files that are named so with a number after.
  bool has_calls = true;
  bool gprof_was_named = false;
  std::string repair_folder = "fixed";

  std::string build_system;
  Shell shell = Shell::sh;
  // From the user's build files.
  std::string place;
  std::vector<BuildCommand> commands;
  bool read_makefile = false;
  Words compile_variables;  ///< Between them, they reach every compile command.
  Words link_variables;
  Words flag_variables;  ///< All that any command expands.
};

/// What would settle something that a report leaves open: a command or a question.
struct NextStep {
  std::string command;
  std::string question;
  std::string why;
};

struct Report {
  Verdict verdict = Verdict::unknown;
  std::string scope;           ///< What the verdict speaks of.
  std::vector<NextStep> next;  ///< Best first.
  std::string subject;
  Words choices;  ///< What was chosen on the user's behalf.
  std::vector<Stage> stages;
  std::vector<Finding> findings;  ///< Worst first; a symptom follows its cause.
  std::optional<Fix> combined_fix;
  std::optional<Ledger> ledger;
  std::vector<CheckResult> checks;
  std::vector<CompilerRow> compilers;
  std::vector<Detail> details;
  Words commands;  ///< Every command that was run.
  std::string invocation;
  Shell shell = Shell::sh;  ///< What the commands are quoted for.
  Words ignored;            ///< The causes that were found, and that --ignore has dropped.
  bool doctor_faulted = false;
};

}  // namespace fprofdoctor
