#pragma once

#include "model/code.hpp"
#include "model/execution.hpp"
#include "model/gmon.hpp"
#include "model/totals.hpp"

namespace fprofdoctor {

struct FlatRow {
  std::string name;
  double percent = 0;
  double seconds = 0;
  std::optional<std::uint64_t> calls;
};

/// gprof's flat profile, as it was printed.
struct FlatProfile {
  std::vector<FlatRow> rows;
  Words idle;  ///< The routines that -z lists with neither time nor calls.
  bool has_headings = false;
  // For pasted reports.
  bool has_gap = false;  ///< A line such as "..." stands for rows that were left out.
  bool one_decimal = false;
  bool from_call_graph = false;

  [[nodiscard]] Profile as_profile() const {
    Profile profile{.parts = {{}}};
    for (const FlatRow& row : rows) profile.add_row(row.name, row.seconds * profile.rate, row.calls.value_or(0));
    return profile;
  }
  [[nodiscard]] double percent_sum() const {
    double sum = 0;
    for (const FlatRow& row : rows) sum += row.percent;
    return sum;
  }
};

/// What the real gprof made of the data.
struct GprofRun {
  Execution execution;
  FlatProfile flat;
  bool only_opened = false;  ///< The program is large, so gprof was just asked to open the files.
};

/// What is wrong with that run, though the data is good, to follow "gprof ...".
struct GprofFailure {
  std::optional<std::string> what;
};

/// What gprof will print, worked out from its rules.
struct Prediction {
  Profile profile;     ///< One function for each row.
  double counted = 0;  ///< gprof's divisor, in samples: all but those in the hooks.
  // Samples that reach no row, by reason. Rounding can also add some, and is then negative.
  double before_first_symbol = 0;
  double after_last_symbol = 0;
  double lost_to_rounding = 0;

  [[nodiscard]] std::size_t rows() const { return profile.functions.size(); }
  [[nodiscard]] double percent_sum() const {
    double sum = 0;
    for (const Profile::Sample& sample : profile.samples) sum += sample.weight;
    return counted > 0 ? 100 * sum / counted : 0;
  }
};

/// Time or calls that gprof prints under another name than their routine's.
struct Transfer {
  enum class Reason : std::uint8_t { dropped_name, no_symbol, stub, bucket_edge, local_function };
  std::size_t routine = 0;
  std::string shown_as;  ///< A symbol; empty when they appear nowhere.
  double samples = 0;
  std::uint64_t calls = 0;
  Reason reason = Reason::dropped_name;
};

/// The difference between the two attributions, largest first.
struct Distortion {
  Prediction prediction;
  std::vector<Transfer> transfers;
  bool confirmed = false;  ///< The real gprof shows it too.
};

/// The same, from the model alone. It decides whether a large program is worth a run of gprof.
struct Forecast : Distortion {};

/// How the real gprof reads the repaired files.
struct Rescue {
  bool agrees = false;
  std::string detail;
  bool gprof_ran = false;  ///< Otherwise this gprof cannot read the program, which says nothing of the repair.
};

}  // namespace fprofdoctor
