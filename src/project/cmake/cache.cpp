#include "project/cmake/cache.hpp"

#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "host/files.hpp"

namespace fprofdoctor::project {

namespace {

const Pattern home_entry(R"((?m)^CMAKE_HOME_DIRECTORY:INTERNAL=([^\r\n]*))");
/// CMAKE_CONFIGURATION_TYPES:STRING=Debug;Release
const Pattern configurations_entry(R"((?m)^CMAKE_CONFIGURATION_TYPES:[A-Z]+=([^\r\n]*))");
/// "CMAKE_GENERATOR:INTERNAL=Ninja Multi-Config"
const Pattern generator_of_several(R"((?m)^CMAKE_GENERATOR:INTERNAL=(?:Ninja Multi|Visual Studio|Xcode))");

/// Each configuration keeps its objects in folders of its own name.
std::string last_built(const Path& folder, std::string_view configurations) {
  std::string newest;
  double newest_time = 0;
  for (const Path& file : host::files_below(folder)) {
    if (!is_one_of(file.extension().string(), {".o", ".obj"}) || host::modified_time(file) <= newest_time) continue;
    for (const std::string_view name : split(configurations, ';')) {
      if (!contains(file.generic_string(), fmt::format(".dir/{}/", name))) continue;
      newest = name;
      newest_time = host::modified_time(file);
    }
  }
  return newest;
}

}  // namespace

std::optional<Configuration> cmake_configuration(const Path& folder) {
  const std::optional<std::string> bytes = host::try_read_file(folder / "CMakeCache.txt", largest_text);
  if (!bytes) return std::nullopt;
  const std::string text = decoded_text(*bytes);
  // The cache itself goes into the copy, and holds all else.
  Configuration found{home_entry.capture(text)};
  if (found.sources.empty()) return std::nullopt;
  const std::string built =
      generator_of_several.search(text) ? last_built(folder, configurations_entry.capture(text)) : "";
  if (!built.empty()) found.arguments = {"--config", built};
  return found;
}

}  // namespace fprofdoctor::project
