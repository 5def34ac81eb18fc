#pragma once

#include "model/code.hpp"
#include "model/execution.hpp"
#include "model/gmon.hpp"

namespace fprofdoctor {

/// Where the samples and calls truly belong. The vectors follow CodeMap::routines.
struct TrueProfile {
  /// The samples of one bucket, summed over the files, with the code that the runtime counted into it.
  struct Hit {
    Range code;
    std::uint64_t samples = 0;
  };
  /// An arc, with its ends found.
  struct Call {
    Address site = 0;  ///< An address inside the caller.
    Address self = 0;
    std::uint64_t count = 0;
    std::uint32_t callee = 0;
    std::optional<std::uint32_t> caller;
    /// The routine that the call really went to, and that then jumped to the callee.
    std::optional<std::uint32_t> skipped;
  };

  std::uint64_t total = 0;
  std::uint32_t rate = 100;
  std::vector<double> samples;
  std::vector<std::uint64_t> calls;  ///< As in gprof, without a routine's calls to itself.
  std::vector<std::uint64_t> recursive_calls;
  double homeless = 0;  ///< Samples in no routine.
  std::vector<Hit> hits;
  std::vector<Call> arcs;

  /// The catalogue's threshold: 5% of the samples, and at least 3.
  [[nodiscard]] bool is_material(double moved) const {
    return moved >= 3 && moved >= 0.05 * static_cast<double>(total);
  }
  [[nodiscard]] double fraction(double part) const { return part / std::max(1.0, static_cast<double>(total)); }
  [[nodiscard]] std::string share(double part) const { return percent(part, static_cast<double>(total)); }
};

struct FlatRow {
  std::string name;
  double percent = 0;
  double seconds = 0;
  std::optional<std::uint64_t> calls;
};

/// gprof's flat profile, printed or predicted.
struct FlatProfile {
  std::vector<FlatRow> rows;
  Words idle;  ///< The routines that -z lists with neither time nor calls.
  bool has_headings = false;
  // For pasted reports.
  bool has_gap = false;  ///< A line such as "..." stands for rows that were left out.
  bool one_decimal = false;
  bool from_call_graph = false;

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

/// What gprof will print, worked out from its rules.
struct Prediction {
  FlatProfile flat;
  double counted = 0;  ///< gprof's divisor, in samples: all but those in the hooks.
  // Samples that reach no row, by reason. Rounding can also add some, and is then negative.
  double before_first_symbol = 0;
  double after_last_symbol = 0;
  double lost_to_rounding = 0;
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

/// The samples that lie in inlined copies of the user's routines.
struct InlinedTime {
  struct Entry {
    std::string name;
    std::string host;
    double samples = 0;
  };
  std::vector<Entry> entries;  ///< Hottest first; with no profile, all at zero.
  double samples = 0;
};

/// How the real gprof reads the repaired files.
struct Rescue {
  bool agrees = false;
  std::string detail;
  FlatProfile flat;
  bool gprof_ran = false;  ///< Otherwise this gprof cannot read the program, which says nothing of the repair.
};

}  // namespace fprofdoctor
