#include "project/drive/references.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/language.hpp"
#include "base/pattern.hpp"
#include "host/files.hpp"

namespace fprofdoctor::project {

namespace {

/// "Makefile.gnu", "make.inc", "rules.mk"
const Pattern name_of_make_file(R"((?i)(?:gnu)?make.*|.*\.(?:mk|mak|make|defs?))");
const Pattern name_of_other_build_file(R"(CMakeLists\.txt|meson\.build|fpm\.toml|configure\.ac|.*\.(?:cmake|inc))");

/// "-I../utils", "${CMAKE_SOURCE_DIR}/../../common/a.c"
const Pattern named_path(R"((?:^|[^\w./]|-[IL]|[)}]/)((?:\.\./)+)([\w+\x80-\xff][\w.+/\x80-\xff-]*))");
/// An include of "../common/a.h", in C or Fortran
const Pattern included_path(R"((?i)include\s*["'<]((?:\.\./)+)([\w+\x80-\xff][\w.+/\x80-\xff-]*))");
/// "TOP = ..", "-I../..", "../$(SUB)", "include_directories(..)"
const Pattern folder_above(R"re((?:=\s*|-I|[)}]/|[("'])((?:\.\./)*\.\.)(?:/?(?:[\s"')]|$)|/\$))re");

/// "git describe", "${GIT_EXECUTABLE} rev-parse", "vcs_tag("
const Pattern git_call(R"((?i)git\S*[\s',]+(?:-C \S+ )?(?:describe|rev-|log|show)|vcs_tag)");

constexpr std::size_t part_searched = std::size_t{1} << 20U;

Path normal(const Path& path) { return (path / "").lexically_normal().parent_path(); }

void add_references(std::vector<Reference>& found, const Pattern& pattern, std::string_view text, const Path& folder) {
  for (const Pattern::Groups& groups : pattern.search_all(text)) {
    const Path climbed_to = normal(folder / groups[1]);
    found.push_back({climbed_to, normal(climbed_to / groups[2])});
  }
}

}  // namespace

std::vector<Reference> references_in(const Path& file, const Path& top) {
  const std::string name = file.filename().string();
  const bool is_source = source_language(name) || ends_with_any(name, {".h", ".hh", ".hpp", ".hxx"});
  const bool is_for_make = !is_source && name_of_make_file.match(name);
  const bool is_build_file = is_for_make || name_of_other_build_file.match(name);
  if (!is_source && !is_build_file && !name.ends_with(".sh")) return {};
  const std::string text = decoded_text(host::try_read_file(file, part_searched).value_or(""));
  std::vector<Reference> found;
  if (!contains(text, "..")) return found;
  const auto add_from = [&](const Path& folder) {
    add_references(found, is_source ? included_path : named_path, text, folder);
    // In a script, that is mostly the way back from a subfolder.
    if (is_build_file) add_references(found, folder_above, text, folder);
  };
  add_from(file.parent_path());
  // In a file that a Makefile includes, paths lead from where make runs.
  if (is_for_make && !contains(lower(name), "makefile") && !host::is_within(file, top)) add_from(top);
  return found;
}

bool calls_git(const Path& file) {
  const std::string name = file.filename().string();
  return (name_of_make_file.match(name) || name_of_other_build_file.match(name) || name.ends_with(".sh")) &&
         git_call.search(host::try_read_file(file, part_searched).value_or(""));
}

bool is_part_of_a_project(const Path& folder) {
  return std::ranges::any_of(host::names_in(folder), [](const std::string& name) {
    return is_one_of(name, {".git", ".hg", ".svn", "include", "CMakeLists.txt"}) || name_of_make_file.match(name);
  });
}

}  // namespace fprofdoctor::project
