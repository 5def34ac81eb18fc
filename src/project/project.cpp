#include "project/project.hpp"

#include <algorithm>

#include "host/files.hpp"
#include "project/build_system.hpp"

namespace fprofdoctor::project {

std::vector<Project> projects_in(const Path& folder, std::string_view only_system) {
  std::vector<std::pair<int, Project>> ranked;
  for (const BuildSystem& system : build_systems()) {
    if (system.drive == nullptr || (!only_system.empty() && system.name != only_system)) continue;
    const auto is_top = [&](const Path& place) {
      return std::ranges::any_of(system.manifests,
                                 [&](const std::string& name) { return host::is_file(place / name); });
    };
    Project project{folder, std::string(system.name)};
    for (const Path& place : {folder, host::in_folder(folder, "build"), host::in_folder(folder, "builddir")}) {
      const std::optional<Configuration> found =
          system.configuration != nullptr ? system.configuration(place) : std::nullopt;
      if (!found) continue;
      // A tree that was moved still names its old place.
      project = {is_top(folder) ? folder : found->sources, project.system, place, found->arguments};
      break;
    }
    if (project.top.empty() || !is_top(project.top)) continue;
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

Strings with_arguments(const Project& project, const Strings& given) {
  // fpm keeps no arguments: its own are those of its last build, and it refuses an option that comes twice.
  return project.system == "fpm" && !given.empty() ? given : project.arguments + given;
}

}  // namespace fprofdoctor::project
