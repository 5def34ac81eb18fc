#pragma once

#include "diagnose/examine.hpp"
#include "diagnose/trials.hpp"
#include "diagnose/verify/certify.hpp"

namespace fprofdoctor::diagnose {

/// Runs one trial at a time, and knows when the user's program may run again. It chooses none.
class Bench {
 public:
  Bench(Trial& original, Trials& trials, const ExamineOptions& options);

  /// The user's program runs once, unless more was asked for: a run may spend an allocation.
  Trial& trial_of(Setup setup, const Investigation& before);
  /// Nothing unless the fix can be tried on a copy of the project.
  [[nodiscard]] std::optional<Setup> setup_of_copy(const Fix& fix, const Investigation& facts) const;
  /// Marks the fix as failed, if the program ran well before it and does not with it.
  static bool breaks_the_program(Fix& fix, const Facts& before, const Facts& after);
  /// The user may build with arguments that the doctor was not given.
  void excuse_if_copy_differs(Fix& fix, const Finding& finding, const Setup& copy, const Investigation& facts);
  void try_reading_fix(Fix& fix, const Investigation& facts);
  void try_on_probe(Fix& fix, const Finding& finding, const Investigation& facts);
  void certify(Fix& fix, Verified level, std::string account, const Investigation& tried);

 private:
  void stop_running(const std::string& reason);

  Trial& original_;
  Trials& trials_;
  const std::string& build_system_;
  Certifier certifier_;
  bool run_again_;
  bool has_looked_ = false;  ///< For an objection to another run, which may take reading every source.
};

}  // namespace fprofdoctor::diagnose
