#include "project/project.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "host/files.hpp"
#include "project/build_system.hpp"

namespace fprofdoctor::project {

namespace {

/// "-j", "-j4", "--jobs=4", "--parallel"
const Pattern option_for_jobs(R"(-j(\d*)|--(?:jobs|parallel)(?:=(\d+))?)");

constexpr std::size_t most_folders_searched = 500;

/// The folder itself, and those below it down to out/build/release.
std::vector<Path> places_to_configure(const Path& folder) {
  std::vector<std::pair<Path, int>> folders{{folder, 0}};
  std::vector<Path> places;
  for (std::size_t next = 0; next < std::min(folders.size(), most_folders_searched); ++next) {
    const auto [place, depth] = folders[next];
    places.push_back(place);
    if (depth == 3 || (depth > 0 && host::is_folder(place / "CMakeFiles"))) continue;
    for (const std::string& name : host::names_in(place)) {
      // Below the first level, only what is named for building is searched.
      const bool is_likely =
          depth == 0 || contains_any(lower(place.lexically_relative(folder).string()), {"build", "out"});
      if (is_likely && name != ".git" && host::is_folder(place / name))
        folders.emplace_back(host::in_folder(place, name), depth + 1);
    }
  }
  return places;
}

/// The time of its last build, since each build system rewrites some file at the top of its folder.
double last_used(const Path& folder) {
  double time = 0;
  for (const std::string& name : host::names_in(folder)) time = std::max(time, host::modified_time(folder / name));
  return time;
}

bool is_top_for(const BuildSystem& system, const Path& folder) {
  return std::ranges::any_of(system.manifests, [&](const std::string& name) { return host::is_file(folder / name); });
}

Project project_for(const BuildSystem& system, const Path& folder) {
  if (system.configuration == nullptr) return {folder, std::string(system.name)};
  const bool is_top = is_top_for(system, folder);
  std::vector<Project> found;
  for (const Path& place : is_top ? places_to_configure(folder) : std::vector{folder}) {
    const auto kept = system.configuration(place);
    if (!kept) continue;
    // A tree that was moved still names its old place. One that names a place in here is a subproject's.
    if (place != folder && !host::same_file(kept->sources, folder) && host::is_within(kept->sources, folder)) continue;
    found.push_back(
        {is_top ? folder : kept->sources, std::string(system.name), place, kept->arguments, kept->variables});
    if (place == folder) break;
  }
  if (found.empty()) return {folder, std::string(system.name)};
  std::ranges::stable_sort(found, std::greater(), [](const Project& project) { return last_used(project.configured); });
  for (std::size_t other = 1; other < found.size(); ++other)
    found[0].also_configured.push_back(found[other].configured);
  return found[0];
}

}  // namespace

Path Project::configured_inside() const {
  if (configured.empty()) return {};
  // It may be a link to scratch space.
  Path named = configured.lexically_normal().lexically_relative(top.lexically_normal());
  if (!named.empty() && *named.begin() != ".." && host::same_file(top / named, configured)) return named;
  return host::is_within(configured, top) ? host::real_path(configured).lexically_relative(host::real_path(top))
                                          : Path();
}

std::vector<Project> projects_in(const Path& folder, std::string_view only_system) {
  std::vector<std::pair<int, Project>> ranked;
  for (const BuildSystem& system : build_systems()) {
    if (system.drive == nullptr || (!only_system.empty() && system.name != only_system)) continue;
    Project project = project_for(system, folder);
    if (project.top.empty() || !is_top_for(system, project.top)) continue;
    // A Makefile that another system wrote says nothing of its own.
    const int rank = project.configured == folder ? -2 : system.manifest_rank;
    ranked.emplace_back(project.configured.empty() ? rank : std::min(rank, -1), std::move(project));
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<int, Project>::first);
  std::vector<Project> projects;
  for (auto& [rank, project] : ranked) {
    if (projects.empty() || projects[0].configured.empty()) projects.push_back(std::move(project));
  }
  return projects;
}

void add_arguments(Project& project, const Strings& given) {
  for (auto word = given.begin(); word != given.end(); ++word) {
    if (const auto jobs = option_for_jobs.match(*word)) {
      std::string count = fmt::format("{}{}", (*jobs)[1], (*jobs)[2]);
      if (count.empty() && word + 1 != given.end() && is_digits(word[1])) count = *++word;
      project.jobs = {"-j" + count};
      continue;
    }
    // fpm refuses an option that comes twice.
    const auto old = std::ranges::find(project.arguments, word->substr(0, word->find('=')));
    if (project.system == "fpm" && word->starts_with("--") && project.arguments.end() - old >= 2)
      project.arguments.erase(old, old + 2);
    project.arguments.push_back(*word);
    project.reconfigured = true;
  }
}

}  // namespace fprofdoctor::project
