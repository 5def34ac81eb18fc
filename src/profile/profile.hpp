#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/address.hpp"
#include "base/text.hpp"

namespace fprofdoctor::profile {

/// The one form of "where the time went". gmon.out, a watched run, gprof's printed table and the prediction of that
/// table all become one, and tables, comparisons and checks only read it. Its parts refer to each other by index.
struct Profile {
  using Index = std::uint32_t;

  struct Function {
    std::string symbol;  ///< Empty for code that has none.
    Index module = 0;
    bool users = false;
    bool is_hook = false;  ///< It counts calls for -pg.
  };
  /// A function in the source's terms.
  struct Name {
    std::string name;
    std::string part;
    Strings also_named;  ///< Routines that the compiler folded into this one.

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
  };
  /// One thread, or one file where threads cannot be told apart.
  struct Part {
    Index process = 0;  ///< Which of the run's processes; a pid can come twice.
    std::optional<int> pid;
    std::optional<int> thread;
    std::optional<int> rank;
  };
  struct Sample {
    Index stack = 0;
    Index part = 0;
    double weight = 0;  ///< In ticks of the timer.
    double kernel_seconds = 0;
  };
  /// Counted calls.
  struct Arc {
    Address site = 0;  ///< An address inside the caller.
    Address self = 0;  ///< One inside the callee.
    std::uint64_t count = 0;
    Index callee = 0;
    std::optional<Index> caller;
    /// The function that the call really went to, and that then jumped to the callee.
    std::optional<Index> skipped;
  };

  std::uint32_t rate = 100;
  Strings modules;  ///< The program comes first.
  std::vector<Function> functions;
  /// Naming takes time, so it is done only for a profile that will be shown, and for the functions that ran.
  std::map<Index, Name> names;
  std::vector<InlinedCopy> inlined_copies;
  Strings files;
  std::vector<Location> locations;
  std::vector<std::vector<Index>> stacks;  ///< Of locations, innermost first.
  std::vector<Part> parts;
  std::vector<Sample> samples;
  std::vector<Arc> arcs;

  [[nodiscard]] const Location& location_of(const Sample& sample) const { return locations[stacks[sample.stack][0]]; }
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
