#include "profile/callgrind.hpp"

#include <cmath>
#include <functional>
#include <utility>

#include "base/printable.hpp"
#include "profile/table.hpp"

namespace fprofdoctor::profile {

namespace {

using RoutineKey = std::optional<Profile::Index>;
using SourcePlace = std::pair<std::string, std::uint32_t>;

struct CallgrindRoutine {
  std::string name;
  std::string module;
  std::string file = "???";  ///< The format knows a routine by its name and this.
  std::map<SourcePlace, double> seconds_by_line;
  std::vector<std::pair<RoutineKey, ProfileTable::Caller>> calls;
  /// For each callee, the samples under each of the lines that call it.
  std::map<RoutineKey, std::map<std::uint32_t, double>> calling_lines;
};

long long microseconds(double seconds) { return std::llround(1e6 * seconds); }

/// With a number before it, a name that starts with a bracket is still a name.
class NumberedNames {
 public:
  std::string of(const std::string& name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size() + 1);
    return fmt::format("({}){}", entry->second, is_new ? " " + printable(name) : "");
  }

 private:
  std::map<std::string, std::size_t> numbers_;
};

std::map<RoutineKey, CallgrindRoutine> callgrind_routines(const Profile& profile) {
  std::map<RoutineKey, CallgrindRoutine> routines;
  for (const Profile::Location& location : profile.locations) {
    const std::optional<Profile::Line> line = location.inlined ? location.host_line : location.line;
    if (!location.function || !line || !profile.names.contains(*location.function)) continue;
    CallgrindRoutine& routine = routines[location.function];
    if (routine.file == "???") routine.file = profile.files[line->file];
  }
  for (const Profile::Sample& sample : profile.samples) {
    const Profile::Location& location = profile.location_of(sample);
    CallgrindRoutine& routine = routines[location.function];
    const SourcePlace place = location.line ? SourcePlace(profile.files[location.line->file], location.line->number)
                                            : SourcePlace(routine.file, 0);
    routine.seconds_by_line[place] += sample.weight / profile.rate;
    const std::vector<Profile::Index>& stack = profile.stacks[sample.stack];
    for (std::size_t i = 1; i < stack.size(); ++i) {
      const Profile::Location& call = profile.locations[stack[i]];
      const std::optional<Profile::Line> line = call.inlined ? call.host_line : call.line;
      routines[call.function].calling_lines[profile.locations[stack[i - 1]].function][line ? line->number : 0] +=
          sample.weight;
    }
  }
  const ProfileTable table = table_of(profile, false);
  for (const ProfileTable::Function& row : table.functions) {
    routines[row.function].module = row.module;
    for (const ProfileTable::Caller& caller : row.callers)
      routines[caller.function].calls.emplace_back(row.function, caller);
  }
  for (auto& [function, routine] : routines) routine.name = profile.name_at({function});
  return routines;
}

/// A call's count and time are shared among its lines by their samples.
std::string call_lines(const std::function<std::string()>& callee, const ProfileTable::Caller& call,
                       std::map<std::uint32_t, double> lines) {
  if (lines.empty()) lines[0] = 1;
  double all = 0;
  for (const auto& [line, weight] : lines) all += weight;
  std::string text;
  for (const auto& [line, weight] : lines) {
    // After a count of zero, readers take the next line for the caller's own time.
    const long long calls = std::max(1LL, std::llround(static_cast<double>(call.calls.value_or(0)) * weight / all));
    text += fmt::format("{}calls={} 0\n{} {}\n", callee(), calls, line, microseconds(call.seconds * weight / all));
  }
  return text;
}

}  // namespace

std::string write_callgrind(const Profile& profile) {
  double seconds = 0;
  for (const Profile::Sample& sample : profile.samples) seconds += sample.weight / profile.rate;
  std::string text = fmt::format(
      "# callgrind format\nversion: 1\ncreator: fprofdoctor\ncmd: {}\ndesc: Calls: {}\npositions: line\nevents: "
      "Microseconds\nsummary: {}\n",
      printable(profile.modules.at(0)),
      profile.source == Profile::Source::gmon ? "their time is an estimate, shared out by calls"
                                              : "their time is measured; one that was not counted stands as 1",
      microseconds(seconds));
  NumberedNames modules;
  NumberedNames files;
  NumberedNames names;
  std::map<RoutineKey, CallgrindRoutine> routines = callgrind_routines(profile);
  const auto heading = [&](const char* prefix, const CallgrindRoutine& routine) {
    return fmt::format("{0}ob={1}\n{0}fl={2}\n{0}fn={3}\n", prefix,
                       modules.of(routine.module.empty() ? "???" : routine.module), files.of(routine.file),
                       names.of(routine.name));
  };
  for (auto& [key, routine] : routines) {
    if (routine.seconds_by_line.empty() && routine.calls.empty()) continue;
    text += "\n" + heading("", routine);
    for (const auto& call : routine.calls)
      text += call_lines([&] { return heading("c", routines.at(call.first)); }, call.second,
                         routine.calling_lines[call.first]);
    std::string file = routine.file;
    for (const auto& [place, own] : routine.seconds_by_line) {
      if (std::exchange(file, place.first) != place.first) text += fmt::format("fi={}\n", files.of(file));
      text += fmt::format("{} {}\n", place.second, microseconds(own));
    }
  }
  return text;
}

}  // namespace fprofdoctor::profile
