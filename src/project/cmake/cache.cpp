#include "project/cmake/cache.hpp"

#include <map>

#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"

namespace fprofdoctor::project {

namespace {

/// CMAKE_BUILD_TYPE:STRING=Release
const Pattern cache_entry(R"(([\w.+-]+):([A-Z]+)=(.*))");
/// CMAKE_Fortran_COMPILER
const Pattern compiler_entry(R"(CMAKE_[A-Za-z]+_COMPILER)");
/// CMAKE_C_FLAGS_RELEASE, and its build type
const Pattern flags_entry(R"(CMAKE_(?:[A-Za-z]+|EXE_LINKER)_FLAGS(?:_(\w+))?)");

struct CacheEntry {
  std::string type;
  std::string value;
};

/// By its bare name, it is found through the wrappers.
std::string shortest_name(const std::string& compiler) {
  const std::string name(base_name(compiler));
  return host::Environment::current().find(name) == Path(compiler) ? name : compiler;
}

}  // namespace

std::optional<Configuration> cmake_configuration(const Path& folder) {
  const std::optional<std::string> bytes = host::try_read_file(folder / "CMakeCache.txt", largest_text);
  if (!bytes) return std::nullopt;
  const std::string text = decoded_text(*bytes);
  std::map<std::string, CacheEntry> entries;
  for (const std::string_view line : split_lines(text)) {
    if (const auto entry = cache_entry.match(line))
      entries[std::string((*entry)[1])] = {std::string((*entry)[2]), std::string((*entry)[3])};
  }
  Configuration found{entries["CMAKE_HOME_DIRECTORY"].value};
  const std::string build_type = upper(entries["CMAKE_BUILD_TYPE"].value);
  const std::string old_folder = entries["CMAKE_CACHEFILE_DIR"].value;
  if (entries["CMAKE_GENERATOR"].value == "Ninja") found.arguments = {"-GNinja"};
  for (const auto& [name, entry] : entries) {
    if (entry.value.empty() || is_one_of(entry.type, {"INTERNAL", "STATIC"}) || entry.value.ends_with("NOTFOUND") ||
        (!old_folder.empty() && entry.value.starts_with(old_folder)))
      continue;
    const auto flags = flags_entry.match(name);
    if (compiler_entry.match(name)) {
      found.arguments.push_back(fmt::format("-D{}={}", name, shortest_name(entry.value)));
    } else if (flags ? is_one_of((*flags)[1], {"", build_type})
                     : !entries.contains(name + "-ADVANCED") &&
                           !starts_with_any(name, {"CMAKE_INSTALL_", "CMAKE_PROJECT_INCLUDE"})) {
      found.arguments.push_back(fmt::format("-D{}={}", name, entry.value));
    }
  }
  return found;
}

}  // namespace fprofdoctor::project
