#include "profile/lines.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "profile/rows.hpp"
#include "profile/totals.hpp"

namespace fprofdoctor::profile {

namespace {

/// By the name that the user wrote, and then by module: WRITE is many routines.
using LibraryTime = std::map<std::string_view, std::map<std::string_view, double>>;

void add_library_time(LibraryTime& time, const Profile& profile, const std::vector<Profile::Index>& stack,
                      double seconds) {
  const std::optional<Profile::Index> entry = profile.library_entry(stack);
  time[entry ? std::string_view(profile.written_name(*entry)) : "(in no routine)"]
      [profile.modules.at(entry ? profile.functions[*entry].module : 0)] += seconds;
}

std::vector<ProfileTable::LibraryRoutine> costliest_first(const LibraryTime& time) {
  std::vector<ProfileTable::LibraryRoutine> routines;
  for (const auto& [name, by_module] : time) {
    const auto main_home = std::ranges::max_element(by_module, {}, [](const auto& entry) { return entry.second; });
    routines.push_back({std::string(name), std::string(main_home->first)});
    for (const auto& [module, seconds] : by_module) routines.back().seconds += seconds;
  }
  std::ranges::stable_sort(routines, std::greater(), &ProfileTable::LibraryRoutine::seconds);
  return routines;
}

}  // namespace

std::vector<ProfileTable::Line> lines_of(const Profile& profile) {
  struct Time {
    double own = 0;
    LibraryTime in_libraries;
    Rows::Row row = 0;
    double in_kernel = 0;
    double blocked = 0;
  };
  Rows rows(profile, true, Rows::Pieces::apart);
  // A line that was inlined in several places is one line; code without a line is told apart by its routine.
  std::map<std::pair<std::optional<Profile::Line>, Rows::Row>, Time> times;
  Time ownerless;
  const auto time_of = [&](const std::vector<Profile::Index>& stack) -> Time& {
    // gmon.out knows no callers, so there other code has rows of its own.
    if (profile.source == Profile::Source::recording && profile.users_frame(stack) == stack.size()) return ownerless;
    const Profile::Location& location = profile.locations[stack[profile.users_frame(stack) % stack.size()]];
    const Rows::Row row = rows.of_location(location);
    return times.try_emplace({location.line, location.line ? 0 : row}, Time{.row = row}).first->second;
  };
  for (const auto& [index, seconds] : seconds_by_stack(profile)) {
    const std::vector<Profile::Index>& stack = profile.stacks[index];
    Time& time = time_of(stack);
    profile.users_frame(stack) % stack.size() == 0 ? static_cast<void>(time.own += seconds)
                                                   : add_library_time(time.in_libraries, profile, stack, seconds);
  }
  for (const Profile::Sample& sample : profile.samples) {
    if (sample.kernel_seconds > 0) time_of(profile.stacks[sample.stack]).in_kernel += sample.kernel_seconds;
  }
  for (const Profile::Wait& wait : profile.waits) time_of(profile.stacks[wait.stack]).blocked += wait.seconds;
  std::erase_if(times, [](const auto& each) {
    return each.second.own == 0 && each.second.in_libraries.empty() && each.second.blocked < least_wait;
  });

  std::vector<ProfileTable::Line> lines;
  for (const auto& [key, time] : times) {
    ProfileTable::Line line{.function = rows[time.row].name,
                            .samples = static_cast<std::uint64_t>(std::llround(time.own * profile.rate)),
                            .library_routines = costliest_first(time.in_libraries),
                            .kernel_seconds = time.in_kernel,
                            .blocked_seconds = time.blocked};
    for (const ProfileTable::LibraryRoutine& routine : line.library_routines) line.library_seconds += routine.seconds;
    if (const std::optional<Profile::Line>& place = key.first) {
      line.file = profile.files[place->file];
      line.line = place->number;
      if (const auto text = profile.source_text.find(*place); text != profile.source_text.end())
        line.text = text->second;
    }
    lines.push_back(std::move(line));
  }
  std::ranges::stable_sort(lines, std::greater(), [&](const ProfileTable::Line& line) {
    return std::pair(static_cast<double>(line.samples) + std::round(line.library_seconds * profile.rate),
                     !line.file.empty());
  });
  return lines;
}

std::vector<ProfileTable::LibraryRoutine> library_routines_of(const Profile& profile) {
  LibraryTime time;
  for (const auto& [index, seconds] : seconds_by_stack(profile)) {
    if (profile.users_frame(profile.stacks[index]) > 0) add_library_time(time, profile, profile.stacks[index], seconds);
  }
  return costliest_first(time);
}

}  // namespace fprofdoctor::profile
