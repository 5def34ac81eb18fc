#include "project/drive/source_tree.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "host/enclosure.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "project/drive/references.hpp"
#include "project/drive/script.hpp"

namespace fprofdoctor::project {

namespace {

namespace fs = std::filesystem;
using host::lies_in;
using Kind = SourceTree::Kind;

/// build/gfortran_2A42023B310FA28D
const Pattern fpm_output_folder(R"(.*_[0-9A-F]{16})");
/// The file .git of a worktree or a submodule, as the repository's own folder
const Pattern git_link(R"(gitdir: (.*?\.git)(?:/.*)?\s*)");

/// fpm and Meson would not notice that their outputs are old, and Meson's folder cannot be moved.
bool is_of_an_old_build(const Path& entry) {
  return entry.filename() == tools_folder || entry.filename() == "meson-private" ||
         (fpm_output_folder.match(entry.filename().string()) && host::is_file(entry.parent_path() / "cache.toml"));
}

bool is_bulk_of_a_repository(const Path& entry) {
  const std::string name = entry.filename().string();
  return (is_one_of(name, {"objects", "lfs"}) && host::is_file(entry.parent_path() / "HEAD")) ||
         (name == "pristine" && entry.parent_path().filename() == ".svn");
}

Kind kind_of_file(const Path& file) {
  if (is_one_of(file.extension().string(), {".o", ".obj", ".lo", ".a"})) return Kind::object;
  const bool is_program =
      host::is_startable(file) && starts_with_any(host::try_read_file(file, 4).value_or(""), {"\177ELF", "MZ"});
  return is_program ? Kind::program : Kind::file;
}

bool is_large_data(const Path& file) {
  return host::size_of(file) > largest_data_copied && !source_language(file.string()) &&
         kind_of_file(file) == Kind::file;
}

/// The first folder on the way to the target that does not hold the project, or else the target.
Path neighbour_for(const Path& target, const Path& top) {
  Path neighbour;
  for (const Path& part : target) {
    neighbour /= part;
    if (!lies_in(top, neighbour)) break;
  }
  return neighbour;
}

struct TreeLimits {
  std::size_t files = 0;
  std::uint64_t bytes = 0;
  bool leaves_data_behind = true;
};

constexpr TreeLimits neighbour_limits{most_neighbour_files, largest_neighbour};

class TreeLister {
 public:
  TreeLister(SourceTree& tree, std::set<Path> left_out) : tree_(tree), left_out_(std::move(left_out)) {}

  /// Beyond the limits, it adds nothing.
  bool add_within(const TreeLimits& limits, const Path& root) {
    std::map<Path, Kind> entries;
    std::uint64_t bytes = 0;
    const auto add = [&](const Path& entry) {
      const Kind kind = entries[entry] = kind_of(entry, root, limits);
      if (kind == Kind::file || kind == Kind::object || kind == Kind::program) bytes += host::size_of(entry);
      return kind;
    };
    std::error_code error;
    fs::recursive_directory_iterator entry;
    if (add(root) == Kind::folder) entry = {root, fs::directory_options::skip_permission_denied, error};
    for (; !error && entry != end(entry) && bytes <= limits.bytes && entries.size() <= limits.files;
         entry.increment(error)) {
      host::stop_if_interrupted();
      std::error_code ignored;
      const Path& path = entry->path();
      const bool is_wanted = !fs::is_other(entry->symlink_status(ignored)) && !is_of_an_old_build(path) &&
                             !left_out_.contains(path) && !tree_.roots.contains(path) &&
                             (!is_bulk_of_a_repository(path) || path.filename() == "objects");
      if (!is_wanted || add(path) != Kind::folder) entry.disable_recursion_pending();
    }
    if (error) throw InputError(fmt::format("cannot read {}: {}", root.string(), error.message()));
    if (bytes > limits.bytes || entries.size() > limits.files) return false;
    tree_.roots.insert(root);
    for (const auto& [path, kind] : entries) unsearched_.push_back(path);
    tree_.entries.merge(entries);
    rise_above(root.parent_path());
    return true;
  }

  /// The list grows, since a neighbour may name others.
  void add_neighbours() {
    while (!unsearched_.empty()) {
      host::stop_if_interrupted();
      const Path entry = std::move(unsearched_.back());
      unsearched_.pop_back();
      const Kind kind = tree_.entries.at(entry);
      if (kind == Kind::link) add_target(host::real_path(entry));
      if (kind != Kind::file) continue;
      if (entry.filename() == ".git") {
        const std::string text = host::try_read_file(entry, 4096).value_or("");
        if (const auto found = git_link.match(text)) add_target(host::real_path(entry.parent_path() / (*found)[1]));
      }
      for (const Reference& reference : references_in(entry, tree_.top)) add_named(reference);
    }
  }

  /// What the user cannot change is safe where it is.
  void add_target(const Path& target) {
    if (!tree_.holds(target) && host::is_folder(target) && tried_.insert(target).second && host::may_change(target) &&
        !lies_in(tree_.top, target) && may_be_copied(target) && tree_.roots.size() <= most_neighbours)
      add_within(neighbour_limits, target);
  }

 private:
  [[nodiscard]] Kind kind_of(const Path& entry, const Path& root, const TreeLimits& limits) const {
    if (std::error_code ignored; fs::is_symlink(entry, ignored)) {
      const Path target = host::real_path(entry);
      // A library may find others by its own place.
      const bool is_library =
          contains(target.filename().string(), ".so") && host::available_guard() != host::Guard::none;
      const bool stays = !host::is_file(target) || lies_in(target, root) || tree_.holds(target) || is_library ||
                         !host::may_change(target) || is_large_data(target);
      return stays ? Kind::link : kind_of_file(target);
    }
    if (host::is_folder(entry)) return is_bulk_of_a_repository(entry) ? Kind::git_objects : Kind::folder;
    return limits.leaves_data_behind && is_large_data(entry) ? Kind::left_behind : kind_of_file(entry);
  }

  [[nodiscard]] bool may_be_copied(const Path& neighbour) const {
    return neighbour.root_name() == tree_.top.root_name() && !lies_in(home_, neighbour) &&
           std::ranges::none_of(left_out_, [&](const Path& folder) { return lies_in(neighbour, folder); });
  }

  void add_named(const Reference& reference) {
    const Path neighbour = neighbour_for(reference.target, tree_.top);
    const bool is_above = lies_in(tree_.top, neighbour);
    if (!tree_.holds(neighbour) && tried_.insert(neighbour).second && may_be_copied(neighbour) &&
        (host::is_folder(neighbour) || host::is_file(neighbour)) && (!is_above || is_part_of_a_project(neighbour))) {
      const bool is_added = tree_.roots.size() <= most_neighbours && add_within(neighbour_limits, neighbour);
      if (!is_added && !is_above) tree_.entries[neighbour] = Kind::left_behind;
    }
    if (!tree_.holds(neighbour) && !tree_.entries.contains(neighbour)) return;
    rise_above(reference.climbed_to);
    rise_above(neighbour.parent_path());
  }

  void rise_above(const Path& folder) {
    while (!lies_in(folder, tree_.base) && tree_.base.has_relative_path()) tree_.base = tree_.base.parent_path();
  }

  SourceTree& tree_;
  std::set<Path> left_out_;
  Path home_ = host::real_path(host::Environment::current().get("HOME"));
  std::vector<Path> unsearched_;
  std::set<Path> tried_;
};

SourceTree tree_at(const Path& folder) {
  SourceTree tree{.top = host::real_path(folder)};
  tree.base = tree.top.parent_path();
  return tree;
}

/// That of a project which is one folder of a larger repository, if its build may ask for a version.
Path enclosing_repository(const SourceTree& tree) {
  if (tree.entries.contains(tree.top / ".git") || std::ranges::none_of(tree.entries, [](const auto& entry) {
        return entry.second == Kind::file && calls_git(entry.first);
      }))
    return {};
  for (Path folder = tree.top.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (host::is_folder(folder / ".git")) return folder / ".git";
  }
  return {};
}

}  // namespace

bool SourceTree::holds(const Path& path) const {
  return std::ranges::any_of(roots, [&](const Path& root) { return lies_in(path, root); });
}

SourceTree list_source_tree(const Project& project, const Path& out) {
  SourceTree tree = tree_at(project.top);
  std::set<Path> left_out{host::real_path(out)};
  for (const Path& folder : project.also_configured) left_out.insert(host::real_path(folder));
  if (project.system == "meson") left_out.insert(tree.top / build_folder);
  TreeLister lister(tree, std::move(left_out));
  const auto add_whole = [&](const Path& folder) {
    if (tree.holds(folder) || lister.add_within({most_project_files, largest_project, folder != tree.top}, folder))
      return;
    throw InputError(
        fmt::format("{} holds over {} or {}, the limit for a project that is copied. Keep its data outside it",
                    (folder == tree.top ? project.top : folder).string(), counted(most_project_files, "file"),
                    size_text(largest_project)));
  };
  add_whole(tree.top);
  if (project.system == "cmake" && !project.configured.empty() &&
      project.configured.root_name() == project.top.root_name())
    add_whole(host::real_path(project.configured));
  lister.add_neighbours();
  if (const Path repository = enclosing_repository(tree); !repository.empty()) lister.add_target(repository);
  return tree;
}

SourceTree list_working_folder(const Path& folder) {
  constexpr int levels_above = 3;
  const bool is_guarded = host::available_guard() != host::Guard::none;
  SourceTree tree = tree_at(folder);
  const auto leave_behind = [&](const Path& place) {
    const Strings names = host::names_in(place);
    for (const std::string& name : at_most(most_neighbour_files, names)) {
      if (!lies_in(tree.top, place / name)) tree.entries[place / name] = Kind::left_behind;
    }
  };
  if (!TreeLister(tree, {tree.top / ".git"})
           .add_within({most_neighbour_files, largest_neighbour, is_guarded}, tree.top)) {
    tree.roots = {tree.top};
    tree.entries[tree.top] = Kind::folder;
    leave_behind(tree.top);
  }
  for (int level = 1; is_guarded && level <= levels_above && tree.base.has_relative_path(); ++level) {
    leave_behind(tree.base);
    if (level < levels_above) tree.base = tree.base.parent_path();
  }
  return tree;
}

}  // namespace fprofdoctor::project
