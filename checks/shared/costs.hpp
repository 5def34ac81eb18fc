// What the speed checks share: adding up a recording's time of some kind, and making a reason of it.
#pragma once

#include <functional>

#include "checks/rule.hpp"

namespace fprofdoctor::checks {

using profile::Profile;

/// Throws MissingFact for a gmon.out.
const Profile& need_recording(const Facts& facts);
/// For what an earlier release wrote as a remark, which must not be said twice.
const Profile& need_recording_with_facts(const Facts& facts);
double cpu_seconds_of(const Profile& recorded);

/// All the samples of one stack.
struct StackTime {
  const Profile& recorded;
  std::span<const Profile::Index> library;  ///< The locations below the user's, innermost first.
  Profile::Index users = 0;                 ///< The user's innermost location.
  std::span<const Profile::Index> callers;
  double seconds = 0;
  double kernel_seconds = 0;

  [[nodiscard]] double user_seconds() const { return seconds - kernel_seconds; }
  [[nodiscard]] const Profile::Name& routine() const {
    return recorded.names.at(recorded.locations[users].function.value_or(0));
  }
  /// It runs code that the user's flags have shaped: their own, or that of a template.
  [[nodiscard]] bool is_compiled_by_user() const;
};

/// Says of each of a recording's functions outside the user's code whether its symbol is of some kind.
class LibraryRoutines {
 public:
  LibraryRoutines(const Profile& recorded, const std::function<bool(std::string_view symbol)>& is_of_kind);
  [[nodiscard]] bool holds(Profile::Index location) const;
  [[nodiscard]] bool holds_any(std::span<const Profile::Index> locations) const;

 private:
  const Profile& recorded_;
  std::vector<bool> members_;
};

/// Time of some kind, by the user's line that causes it.
class Costs {
 public:
  explicit Costs(const Profile& recorded) : recorded_(&recorded) {}
  /// `measure` gives the seconds of a stack that count.
  Costs(const Profile& recorded, const std::function<double(const StackTime&)>& measure);

  void add(Profile::Index location, double seconds);
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] double share() const;
  /// A tenth of the run, and more than chance.
  [[nodiscard]] bool matters() const;
  /// There must be some.
  [[nodiscard]] Profile::Index costliest_line() const;
  [[nodiscard]] Profile::Index costliest_line_of_costliest_routine() const;
  /// A note at `location`. `what` completes "62% of the time ...".
  [[nodiscard]] Finding reason(Profile::Index location, std::string_view what) const;
  /// "The costliest places have ...", if more than one line matters.
  [[nodiscard]] Strings other_lines() const;
  /// The same, or else "Most of it is for ...".
  [[nodiscard]] std::string where() const;

 private:
  struct Line {
    Profile::Index location = 0;
    double seconds = 0;
  };
  [[nodiscard]] std::vector<Line> ranked() const;

  const Profile* recorded_;
  std::map<std::pair<std::optional<Profile::Line>, std::string>, Line> lines_;
  double seconds_ = 0;
};

/// The time on the lines of these loops.
Costs costs_of_loops(const Profile& recorded, const std::vector<const Profile::Loop*>& loops);

Location place_in(const Profile& recorded, Profile::Index location);
/// "solver.f90:12, in smooth"
std::string place_text(const Profile& recorded, Profile::Index location);
/// Empty if the recording has none.
std::string statement_in(const Profile& recorded, Profile::Index location);
bool is_fortran_at(const Profile& recorded, Profile::Index location);
/// Those of the routine's file. Nothing if its compiler records none.
std::optional<Strings> flags_of(const Profile::Name& routine);
/// Throws MissingFact unless some routine's flags are known.
void need_flags(const Profile& recorded);
/// Throws MissingFact unless cures are being measured.
void need_trials(const Facts& facts);

/// A change to the source, which the doctor shows and never makes.
Fix source_fix(std::string summary, const Profile& recorded, Profile::Index location, const Strings& now = {},
               const Strings& better = {});

inline Rule speed_rule(Outcome (*judge)(const Facts&)) {
  return {.judge = judge, .for_any_profiler = true, .bears_on_top_rows = true};
}

}  // namespace fprofdoctor::checks
