#include "host/environment.hpp"

#include <algorithm>
#include <set>

#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::host {

Environment Environment::current() { return of(inherited_variables()); }

Environment Environment::of(const Strings& entries) {
  Environment environment;
  for (const std::string& entry : entries) {
    // Windows has names that start with "=".
    const std::size_t equals = entry.find('=', 1);
    if (equals != std::string::npos) environment.set(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return environment;
}

std::string Environment::get(const std::string& name) const {
  const auto found = variables_.find(variable_key(name));
  return found == variables_.end() ? "" : found->second.value;
}

bool Environment::has(const std::string& name) const { return variables_.contains(variable_key(name)); }
void Environment::set(const std::string& name, const std::string& value) {
  variables_.try_emplace(variable_key(name), Variable{name}).first->second.value = value;
}
void Environment::unset(const std::string& name) { variables_.erase(variable_key(name)); }

Strings Environment::entries() const {
  Strings entries;
  for (const auto& [key, variable] : variables_) entries.push_back(fmt::format("{}={}", variable.name, variable.value));
  return entries;
}

std::vector<Path> Environment::path() const {
  std::vector<Path> folders;
  for (const std::string& entry : split_search_path(get("PATH"))) folders.push_back(absolute_path(entry));
  return folders;
}

void Environment::put_first_on_path(const Path& folder) {
  set("PATH", has("PATH") ? folder.string() + path_separator + get("PATH") : folder.string());
}

std::vector<Path> Environment::find_all(const std::string& name) const {
  const bool has_folder = Path(name).has_parent_path();
  std::vector<Path> programs;
  for (const Path& folder : has_folder ? std::vector<Path>{""} : path()) {
    if (const auto program = program_at(folder / name, *this)) programs.push_back(absolute_path(*program));
  }
  return programs;
}

std::optional<Path> Environment::find(const std::string& name) const {
  const std::vector<Path> programs = find_all(name);
  return programs.empty() ? std::nullopt : std::optional(programs.front());
}

std::vector<Path> Environment::find_matching(bool (*test)(std::string_view name)) const {
  std::vector<Path> programs;
  std::set<Path> visited;
  for (const Path& folder : path()) {
    if (!visited.insert(real_path(folder)).second) continue;
    // Several searches go through the same thousands of names.
    static std::map<Path, Strings> listings;
    if (!listings.contains(folder)) listings[folder] = names_in(folder);
    for (const std::string& name : listings[folder]) {
      if (test(program_name(name)) && program_at(folder / name, *this)) programs.push_back(folder / name);
    }
  }
  return programs;
}

}  // namespace fprofdoctor::host
