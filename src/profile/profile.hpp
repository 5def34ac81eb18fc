#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "base/address.hpp"
#include "base/awaited.hpp"
#include "base/paging.hpp"
#include "base/text.hpp"
#include "profile/maybe_index.hpp"
#include "profile/turn.hpp"

namespace fprofdoctor::profile {

/// The name of the rows for CPU time that has no stack. Their part is the reason.
inline constexpr std::string_view not_seen = "not seen";
/// The sampler of a run in which no thread could be stopped.
inline constexpr std::string_view perf_events_alone = "perf events, without ptrace";

/// The one form of "where the time went". gmon.out, a watched run, gprof's printed table and the prediction of that
/// table all become one, and tables, comparisons and checks only read it. Its parts refer to each other by index.
struct Profile {
  using Index = std::uint32_t;

  enum class Source : std::uint8_t { gmon, recording };
  /// Time in these is mostly waiting for other ranks or threads.
  enum class Runtime : std::uint8_t { other, mpi, openmp };

  struct Function {
    std::string symbol;  ///< Empty for code that has none.
    Index module = 0;
    bool users = false;
    bool is_hook = false;    ///< It counts calls for -pg.
    bool is_region = false;  ///< The body of a parallel region, which the threading library calls.
    Runtime runtime = Runtime::other;
  };
  /// A function in the source's terms.
  struct Name {
    std::string name;
    std::string part;
    Strings also_named;      ///< Routines that the compiler folded into this one.
    std::string written_as;  ///< Of a library's routine, what the user wrote to call it: "INDEX".
    std::string unit;        ///< Of the user's routine, the file that was compiled.
    std::string compiler;    ///< That compiled it, with its flags, as the debug information has them.

    [[nodiscard]] std::string text() const { return part.empty() ? name : name + " (" + part + ")"; }
  };
  struct InlinedCopy {
    std::string name;
    std::string host;
  };
  struct Line {
    Index file = 0;
    std::uint32_t number = 0;
    auto operator<=>(const Line&) const = default;
  };
  struct Location {
    std::optional<Index> function;
    Range code;
    std::optional<Index> inlined;
    std::optional<Line> line;
    std::optional<Line> host_line;  ///< Of an inlined copy: the call in the routine that holds it.
  };
  /// One thread, or one file where threads cannot be told apart.
  struct Part {
    Index process = 0;  ///< Which of the run's processes; a pid can come twice.
    std::optional<int> pid;
    std::optional<int> thread;
    std::optional<int> rank;
    std::string host;
    std::string program;
    double began = 0;  ///< In seconds since the start of the run.
    double ended = 0;
    double queued_seconds = 0;    ///< For which it could have run, and had no core.
    std::vector<unsigned> cores;  ///< That it was allowed; none if that is not known.

    /// The same for the parts of one rank, or else of one process.
    [[nodiscard]] std::pair<std::optional<int>, Index> worker() const { return {rank, rank ? 0 : process}; }
  };
  struct Sample {
    Index stack = 0;
    Index part = 0;
    double weight = 0;  ///< In ticks of the timer.
    double kernel_seconds = 0;
    double ticks = 0;  ///< How often it was seen, where ticks merged; zero if that is its weight.
    bool cut = false;  ///< Its outer callers are not known.

    [[nodiscard]] double variance() const { return ticks > 0 ? weight * weight / ticks : weight; }
  };
  /// Time for which a thread slept, or waited for a disk, a pipe or a lock.
  struct Wait {
    Index stack = 0;
    Index part = 0;
    double seconds = 0;
    Awaited awaited = Awaited::unknown;
  };
  /// One look at a hot loop.
  struct Loop {
    std::vector<Index> locations;  ///< First that of its widest stride, or else of its arithmetic.
    Turn turn;
  };
  /// One call of pow that single steps came upon.
  struct Power {
    Index location = 0;
    double exponent = 0;
  };
  /// What made a module.
  struct Build {
    std::string id;
    std::string compiler;  ///< With its flags, as the debug information has them.
    std::string path;      ///< Of a library, with links followed.
  };
  /// What is known of a recorded run. One from an earlier release has only remarks.
  struct Run {
    Strings command;
    Strings settings;  ///< "OMP_NUM_THREADS=4"
    std::string sampler;
    double wall_seconds = 0;
    std::string failure;  ///< "was killed by SIGTERM"
    bool is_finished = true;
    Strings replaced_modules;
    Strings changed_sources;
    Strings absent_sources;
    int ranks = 0;       ///< As its launcher gave them; 0 if it did not.
    double started = 0;  ///< In seconds since 1970.
    std::vector<int> missing_ranks;
    Strings unreadable;       ///< Why each file of the job's that is left out could not be used.
    Strings remote_starters;  ///< Programs such as srun that it ran, whose ranks are not in it.
    std::string processor;
    unsigned vector_bytes = 0;  ///< The widest that the processor has.
    Paging paging;              ///< Of the processes that were often in the kernel.
  };
  /// Counted calls.
  struct Arc {
    Address site = 0;  ///< An address inside the caller.
    std::uint64_t count = 0;
    Index callee = 0;
    std::uint32_t hook = 0;  ///< Where the call was counted, from the callee's start.
    MaybeIndex caller;
    /// The function that the call really went to, and that then jumped to the callee.
    MaybeIndex skipped;
  };

  std::uint32_t rate = 100;
  Strings modules;  ///< The program comes first.
  std::vector<Function> functions;
  /// Naming takes time, so it is done only for a profile that will be shown, and for the functions that ran.
  std::map<Index, Name> names;
  std::vector<InlinedCopy> inlined_copies;
  Strings files;
  std::map<Line, std::string> source_text;  ///< A statement in short, for each line that has a location.
  std::map<Line, std::string> listing;      ///< The costliest routines, whole and as they are written.
  std::vector<Location> locations;
  std::vector<std::vector<Index>> stacks;  ///< Of locations, innermost first.
  std::vector<Part> parts;
  std::vector<Sample> samples;
  std::vector<Wait> waits;
  std::vector<Arc> arcs;
  std::vector<Loop> loops;
  std::vector<Power> powers;
  std::map<Index, Build> builds;
  Run run;
  Source source = Source::gmon;
  Strings remarks;  ///< What a reader should know of the run.

  [[nodiscard]] const Location& location_of(const Sample& sample) const { return locations[stacks[sample.stack][0]]; }
  [[nodiscard]] const Function& function_at(Index location) const {
    static const Function none;
    return locations[location].function ? functions[*locations[location].function] : none;
  }
  [[nodiscard]] bool is_unseen(const Sample& sample) const {
    const std::optional<Index> function = location_of(sample).function;
    return function && functions[*function].symbol.empty() && names.contains(*function) &&
           names.at(*function).name == not_seen;
  }
  /// The place in the stack of the user's innermost frame; its size if there is none.
  [[nodiscard]] std::size_t users_frame(const std::vector<Index>& stack) const {
    const auto found = std::ranges::find_if(stack, [&](Index location) { return function_at(location).users; });
    return static_cast<std::size_t>(found - stack.begin());
  }
  /// Whether the time is in MPI or the threading library, or in what they call.
  [[nodiscard]] Runtime runtime_of(const std::vector<Index>& stack) const {
    for (std::size_t i = users_frame(stack); i > 0; --i) {
      if (function_at(stack[i - 1]).runtime != Runtime::other) return function_at(stack[i - 1]).runtime;
    }
    return Runtime::other;
  }
  /// The library's routine that the user's code called; without such code, the innermost. Nothing for the user's own
  /// time.
  [[nodiscard]] std::optional<Index> library_entry(const std::vector<Index>& stack) const {
    const std::size_t users = users_frame(stack);
    return users == 0 ? std::nullopt : locations[stack[users == stack.size() ? 0 : users - 1]].function;
  }
  [[nodiscard]] bool is_in_hook(const Sample& sample) const {
    const std::optional<Index> entry = library_entry(stacks[sample.stack]);
    return entry && functions[*entry].is_hook;
  }
  [[nodiscard]] double seconds_in_hooks() const {
    double weight = 0;
    for (const Sample& sample : samples) weight += is_in_hook(sample) ? sample.weight : 0;
    return weight / rate;
  }
  [[nodiscard]] const std::string& written_name(Index function) const {
    const Name& name = names.at(function);
    return name.written_as.empty() ? name.name : name.written_as;
  }
  [[nodiscard]] std::string name_at(const Location& location) const {
    return location.function ? names.at(*location.function).text() : "(in no routine)";
  }

  /// As the source has it: that of the inlined routine, if the place is in one.
  [[nodiscard]] std::string routine_at(const Location& location) const {
    if (location.inlined) return inlined_copies[*location.inlined].name;
    return location.function ? names.at(*location.function).name : "";
  }

  /// Returns a new stack of one frame.
  Index add_stack(const Location& location) {
    stacks.push_back({static_cast<Index>(locations.size())});
    locations.push_back(location);
    return static_cast<Index>(stacks.size() - 1);
  }
  /// For a source that knows only each function's own time and calls.
  void add_row(std::string symbol, double weight, std::uint64_t calls) {
    const auto function = static_cast<Index>(functions.size());
    functions.push_back({std::move(symbol)});
    if (weight != 0) samples.push_back({.stack = add_stack({function}), .weight = weight});
    if (calls > 0) arcs.push_back({.count = calls, .callee = function});
  }
};

}  // namespace fprofdoctor::profile
