#include "toolchain/profiler_command.hpp"

#include <algorithm>

#include "base/pattern.hpp"

namespace fprofdoctor::toolchain {

namespace {

/// $ arm-none-eabi-gprof -b ./app gmon.out > report.txt
const Pattern reading_command(
    R"((?m)(?:^[ \t]*|[$>#%] |`|\b[Rr]un )((?:\S*[/-])?([gps]prof)(?:\.exe)?((?: +[^\s`|<>;&]+){1,12})) *(?:$|[`|>;&]))");
/// "gprof app.exe", "CPUPROFILE=a.prof ./app", "perf record -g ./app", "$(CXX) a.o -lprofiler -o app"
const std::array<Pattern, 4> profiled_programs{Pattern(R"(\bgprof(?:\.exe)? +(?:-\w+ +)*([\w./\\-]+\.exe)\b)"),
                                               Pattern(R"(\b(?:CPU|HEAP)PROFILE=\S+ +(?:\w+=\S+ +)*(\S*/[\w.+-]+))"),
                                               Pattern(R"(\bperf record\b[^\n]{0,80}? (\./[\w./+-]+))"),
                                               Pattern(R"(-l(?:profiler|tcmalloc\w*)\b[^\n]{0,200}? -o +([\w./+-]+))")};
/// What a sentence has, and a file's name has not
const Pattern part_of_a_sentence(R"([,?!'"(]|[.:]$)");

std::optional<ProfilerCall> call_of(std::string_view tool, std::string_view arguments) {
  ProfilerCall call{.tool = std::string(tool)};
  Strings files;
  for (const std::string& word : split_words(arguments)) (word.starts_with('-') ? call.options : files).push_back(word);
  const auto is_bare = [](const std::string& word) { return !contains_any(word, {".", "/", "_"}); };
  const auto is_prose = [](const std::string& word) { return part_of_a_sentence.search(word).has_value(); };
  // "gprof shows nothing" has no option, and no word that only a file would be.
  if (files.empty() || std::ranges::any_of(files, is_prose) ||
      std::ranges::any_of(files.begin() + 1, files.end(), is_bare) ||
      (call.options.empty() && files.size() == 1 && is_bare(files[0])))
    return std::nullopt;
  // pprof finds the program by itself.
  if (tool != "pprof" || files.size() > 1 || files[0].starts_with("/bin/")) call.program = files[0];
  call.profiles.assign(files.begin() + (call.program.empty() ? 0 : 1), files.end());
  return call;
}

}  // namespace

ProfilerCommands read_profiler_commands(std::string_view text) {
  constexpr std::size_t most = 64;
  ProfilerCommands commands;
  for (const Pattern::Groups& found : reading_command.search_all(text, most)) {
    if (const std::optional<ProfilerCall> call = call_of(found[2], found[3]))
      commands = {.last_reading = call, .its_line = found[1]};
  }
  for (const Pattern& form : profiled_programs) {
    for (const Pattern::Groups& found : form.search_all(text, most)) add_once(commands.programs, found[1]);
  }
  return commands;
}

}  // namespace fprofdoctor::toolchain
