#pragma once

#include "findings/report.hpp"

namespace fprofdoctor::report {

/// The program's arguments and the environment's values, as a report shows them. They are read from the report itself,
/// so a stored one is shared as safely as a new one.
class RunSettings {
 public:
  explicit RunSettings(const findings::Report& report);

  /// In the doctor's own words, an argument such as "fast" or "100" is left: it is there by chance.
  [[nodiscard]] std::string hidden_in_prose(std::string text) const;
  [[nodiscard]] std::string hidden_in_programs_output(std::string text) const;
  [[nodiscard]] std::string hidden_in_command(std::string line) const;

 private:
  std::string all_arguments_;
  Strings argument_words_;  ///< Longest first.
  Strings assignments_;
};

}  // namespace fprofdoctor::report
