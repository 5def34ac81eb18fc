#include "project/meson/manifest.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "base/pattern.hpp"
#include "project/pg_tracker.hpp"

namespace fprofdoctor::project {

namespace {

const Pattern meson_comment(R"(('(?:[^'\\]|\\.)*')|#.*)");
/// flags += ['-pg']
const Pattern meson_assignment(R"((?s)^\s*(\w+)\s*\+?=\s*([^(]*)$)");
/// subdir('src')
const Pattern subdir_call(R"(\bsubdir\s*\(\s*'([^']*)')");
/// "link_args: [...]" or "'c_args=-pg'", with its value
const Pattern arguments_keyword(R"((\w*_args)\s*[:=]\s*(\[[^\]]*\]|[^,)]*))");

class ManifestReader {
 public:
  explicit ManifestReader(const FileLookup& lookup) : lookup_(lookup) {}

  /// What a subdir() file does is placed at `top_line`, the line of the top file that leads to it.
  void read(std::string_view text, const Path& folder, std::size_t top_line) {
    std::string statement;
    std::size_t number = 0;
    std::size_t start = 0;
    std::ptrdiff_t depth = 0;
    for (const std::string_view whole_line : split_lines(text)) {
      ++number;
      if (statement.empty()) start = number;
      const std::string line = meson_comment.replace_all(whole_line, "\\1");
      statement += line + " ";
      for (const char c : line) depth += (c == '(' || c == '[' ? 1 : 0) - (c == ')' || c == ']' ? 1 : 0);
      if (depth > 0 && whole_line.data() + whole_line.size() + 1 < text.data() + text.size()) continue;
      read_statement(trim(statement), folder, top_line > 0 ? top_line : start);
      statement.clear();
      depth = 0;
    }
  }

  [[nodiscard]] std::vector<BuildCommand> commands() const { return tracker_.commands(); }

 private:
  void read_statement(std::string_view statement, const Path& folder, std::size_t line) {
    if (starts_with_any(statement, {"project(", "project ("})) tracker_.note_languages(statement);
    if (const std::string_view name = subdir_call.capture(statement); !name.empty()) {
      const auto text = ++lookups_ < 500 ? lookup_((folder / name / "meson.build").string()) : std::nullopt;
      if (!text) tracker_.note_lost();
      read(text.value_or(""), folder / name, line);
    }
    if (!tracker_.holds_pg(statement)) return;
    if (const auto assigned = meson_assignment.match(statement)) {
      tracker_.note_variable((*assigned)[1]);
    } else if (starts_with_any(statement, {"add_project_", "add_global_"})) {
      const bool links = starts_with_any(statement, {"add_project_link", "add_global_link"});
      tracker_.note_steps(!links, links, line);
    } else if (!read_keywords(statement, line)) {
      tracker_.note_lost();
    }
  }

  bool read_keywords(std::string_view rest, std::size_t line) {
    bool followed = false;
    while (const auto found = arguments_keyword.search(rest)) {
      const auto [whole, keyword, value, unused, also_unused, last_unused] = *found;
      rest.remove_prefix(static_cast<std::size_t>(whole.data() - rest.data()) + whole.size());
      if (!tracker_.holds_pg(value)) continue;
      tracker_.note_steps(!contains(keyword, "link"), contains(keyword, "link"), line);
      followed = true;
    }
    return followed;
  }

  const FileLookup& lookup_;
  PgTracker tracker_;
  std::size_t lookups_ = 0;
};

}  // namespace

std::vector<BuildCommand> read_meson_build(std::string_view text, const FileLookup& lookup) {
  ManifestReader reader(lookup);
  reader.read(text, {}, 0);
  return reader.commands();
}

}  // namespace fprofdoctor::project
