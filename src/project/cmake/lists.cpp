#include "project/cmake/lists.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "project/pg_tracker.hpp"

namespace fprofdoctor::project {

namespace {

/// A comment, or a command with its arguments. Those of a command that matters here hold no brackets of their own.
const Pattern cmake_statement(
    R"re((?s)#\[\[.*?\]\]|#[^\n]*|(\w+)[ \t]*\(((?:"(?:[^"\\]|\\.)*"|#[^\n]*|[^()"#])*)\)?)re");
const Pattern cmake_comment(R"re(("(?:[^"\\]|\\.)*")|#[^\n]*)re");
/// CMAKE_Fortran_FLAGS_DEBUG, which the link gets too
const Pattern both_steps_variable(R"(CMAKE_(?:C|CXX|Fortran|\$\{\w+\})_FLAGS.*)");

class ListsReader {
 public:
  explicit ListsReader(const FileLookup& lookup) : lookup_(lookup) {}

  /// What a file that is brought in does is placed at `top_line`, the line of the top file that leads to it.
  void read(std::string_view text, const Path& folder, std::size_t top_line) {
    std::size_t line = 1;
    for (const char* counted_to = text.data(); const auto found = cmake_statement.search(text);) {
      const std::string_view whole = (*found)[0];
      line += static_cast<std::size_t>(std::count(counted_to, whole.data(), '\n'));
      counted_to = whole.data();
      text.remove_prefix(static_cast<std::size_t>(whole.data() - text.data()) + whole.size());
      read_command(lower((*found)[1]), cmake_comment.replace_all((*found)[2], "\\1"), folder,
                   top_line > 0 ? top_line : line);
    }
  }

  std::vector<BuildCommand> commands() && {
    // Its targets are then made by code that was not read, if it has any.
    if (!has_target_) tracker_.note_lost();
    return tracker_.commands();
  }

 private:
  void read_command(const std::string& name, const std::string& arguments, const Path& folder, std::size_t line) {
    const Strings words = split_command(arguments);
    if (words.empty()) return;
    has_target_ = has_target_ || contains_any(name, {"executable", "library"});
    if (is_one_of(name, {"project", "enable_language"})) tracker_.note_languages(arguments);
    if (is_one_of(name, {"add_subdirectory", "include"})) read_other_file(name == "include", words[0], folder, line);
    if (!tracker_.holds_pg(arguments) || is_one_of(name, {"if", "elseif", "message", "option"})) return;
    const bool appends =
        is_one_of(name, {"list", "string"}) && words.size() > 1 && is_one_of(words[0], {"APPEND", "PREPEND"});
    if (name == "set" || appends) {
      const std::string& variable = words[appends ? 1 : 0];
      const bool both = both_steps_variable.match(variable).has_value();
      tracker_.note_steps(both, both || variable.starts_with("CMAKE_EXE_LINKER_FLAGS"), line);
      tracker_.note_variable(variable);
      return;
    }
    const bool compiles = ends_with_any(name, {"compile_options", "definitions"}) || contains(arguments, "COMPILE_");
    const bool links = ends_with_any(name, {"link_options", "link_libraries"}) || contains(arguments, "LINK_");
    tracker_.note_steps(compiles, links, line);
    if (!compiles && !links) tracker_.note_lost();
  }

  void read_other_file(bool is_included, const std::string& given, const Path& folder, std::size_t line) {
    // A variable in front of the name stands for the top folder or for this one.
    const std::string name =
        given.starts_with("${") && contains(given, "}/") ? given.substr(given.find("}/") + 2) : given;
    const std::vector<Path> places = is_included ? std::vector<Path>{folder / name, name, "cmake/" + name + ".cmake"}
                                                 : std::vector<Path>{folder / name / "CMakeLists.txt"};
    for (const Path& place : places) {
      const std::optional<std::string> text = ++lookups_ < 500 ? lookup_(place.string()) : std::nullopt;
      if (!text) continue;
      read(*text, is_included ? folder : folder / name, line);
      return;
    }
    // An include that is not here is one of CMake's own modules.
    if (!is_included) tracker_.note_lost();
  }

  const FileLookup& lookup_;
  PgTracker tracker_;
  std::size_t lookups_ = 0;
  bool has_target_ = false;
};

}  // namespace

std::vector<BuildCommand> read_cmake_lists(std::string_view text, const FileLookup& lookup) {
  ListsReader reader(lookup);
  reader.read(text, {}, 0);
  return std::move(reader).commands();
}

}  // namespace fprofdoctor::project
