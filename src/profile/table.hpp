#pragma once

#include <cmath>

#include "profile/profile.hpp"

namespace fprofdoctor::profile {

/// In seconds. A shorter time blocked may be one look that came at the wrong moment, and gets no row.
inline constexpr double least_wait = 0.05;

/// What `fprofdoctor profile` prints.
struct ProfileTable {
  enum class Change : std::uint8_t { same, faster, slower, added, gone };

  /// Seconds in one process, over all of them; with one process, in one thread.
  struct Spread {
    double least = 0;
    double mean = 0;
    double greatest = 0;
  };
  struct Caller {
    std::string name;
    std::optional<std::uint64_t> calls;
    double seconds = 0;
    std::optional<Profile::Index> function;
  };
  struct Function {
    std::optional<Profile::Index> function;
    std::string symbol;
    std::string name;
    std::string part;
    std::string inlined_into;
    Strings also_named;  ///< Routines that the compiler folded into this one.
    std::string module;
    bool users = false;
    bool has_namesake = false;  ///< In another program or library of the user's.
    std::uint64_t samples = 0;
    std::optional<std::uint64_t> calls;  ///< Nothing if its calls are not counted.
    std::uint64_t recursive_calls = 0;
    double seconds = 0;
    double error_seconds = 0;  ///< One standard error.
    double library_seconds = 0;
    double library_error_seconds = 0;
    double total_seconds = 0;
    double kernel_seconds = 0;  ///< Of its own time, and of the library time that it causes.
    double blocked_seconds = 0;
    std::vector<Caller> callers;  ///< Costliest first.
    std::optional<Spread> spread;
    std::string gprof_error;  ///< What gprof gets wrong about it.
    std::optional<double> baseline_seconds;
    std::optional<double> baseline_total_seconds;
    std::optional<Change> change;
    /// Of a routine, the kinds of piece that are folded into it.
    Strings pieces;
    std::vector<Profile::Index> members;

    [[nodiscard]] double cost() const { return seconds + library_seconds; }
    [[nodiscard]] double cost_error() const { return std::hypot(error_seconds, library_error_seconds); }
  };
  struct LibraryRoutine {
    std::string name;  ///< As the user wrote it.
    std::string module;
    double seconds = 0;
    std::optional<double> baseline_seconds;
  };
  struct Line {
    std::string file;
    std::uint32_t line = 0;
    std::string function;
    std::string text;
    std::uint64_t samples = 0;
    double library_seconds = 0;
    std::vector<LibraryRoutine> library_routines;
    double kernel_seconds = 0;
    double blocked_seconds = 0;
    std::optional<double> baseline_seconds;  ///< With its library time.
  };
  /// In how this run and its baseline were made.
  struct Difference {
    enum class What : std::uint8_t { compiler, flags, library, arguments, threads, ranks, machine };
    What what = What::compiler;
    std::string before;
    std::string after;
  };
  struct Part {
    Profile::Part who;
    double seconds = 0;
    double waiting_seconds = 0;  ///< Of those, in MPI or the threading library.
    bool is_peer = false;        ///< It can be compared with the others that are.
  };
  /// The call tree is a list: each branch is followed by its own.
  struct Branch {
    std::string name;
    std::size_t depth = 0;
    double seconds = 0;
  };

  std::string executable;
  Profile::Source source = Profile::Source::gmon;
  bool by_line = false;
  std::size_t files = 0;
  std::uint64_t samples = 0;
  std::uint64_t cut_samples = 0;
  std::uint32_t rate = 100;
  double error_seconds = 0;
  /// Its CPU time is the kernel's own count, and nearly all of that is in the rows. Only their shares are sampled.
  bool is_clocked = false;
  bool baseline_is_clocked = false;
  std::optional<double> baseline_seconds;
  std::optional<Change> change;
  std::vector<Difference> differences;
  /// One row for each symbol, by its own time.
  std::vector<Function> functions;
  /// The user's, with their regions and clones folded in, by their own time and the library time that they cause.
  std::vector<Function> routines;
  /// All other code, by the routine that the user's code called.
  std::vector<LibraryRoutine> library_routines;
  double ownerless_seconds = 0;  ///< In other code, with none of the user's known to have called it.
  double inlined_seconds = 0;
  double wall_seconds = 0;
  double kernel_seconds = 0;
  double blocked_seconds = 0;
  std::string sampler;
  std::vector<Line> lines;
  std::vector<Branch> tree;
  std::vector<Part> parts;
  std::vector<int> missing_ranks;
  Strings remarks;

  [[nodiscard]] double seconds() const { return static_cast<double>(samples) / rate; }
  [[nodiscard]] double cost_of(const Line& line) const {
    return static_cast<double>(line.samples) / rate + line.library_seconds;
  }
};

/// For a profile with names. With `by_line`, inlined routines get rows of their own. `lines` is filled in then, and
/// for a recording.
ProfileTable table_of(const Profile& profile, bool by_line);

}  // namespace fprofdoctor::profile
