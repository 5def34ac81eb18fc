// Build files and logs are read, and never evaluated. What only running them could tell is marked as uncertain.
#pragma once

#include <algorithm>
#include <functional>

#include "base/language.hpp"
#include "base/text.hpp"

namespace fprofdoctor::project {

/// Stands for the name of a file that was piped in.
inline constexpr std::string_view pasted_text = "the text";

/// How much of a command's flags a file shows.
enum class FlagsShown : std::uint8_t {
  all,
  only_pg,  ///< The others depend on how it is configured.
  seldom,   ///< They are mostly given when it is built.
};

/// One call of a compiler, from a build file or a log.
struct BuildCommand {
  std::string file;
  std::size_t line = 0;
  Strings words;  ///< From the compiler on.
  Language language = Language::fortran;
  bool compiles = false;
  bool links = false;
  bool uncertain = false;  ///< Part of it is known only when the build runs.
  bool made_up = false;    ///< The words were put together here, and are not the user's own.
  bool is_aside = false;   ///< In a Makefile, it is in a rule that a plain "make" does not come to.
  FlagsShown flags_shown = FlagsShown::all;
  Strings sources;
  std::string output;
  Strings variables;  ///< In a Makefile, those that the command really expands.

  [[nodiscard]] bool has_pg() const;
  [[nodiscard]] std::string place() const { return line == 0 ? file : fmt::format("{}:{}", file, line); }
};

/// What build files and logs say, without anything having been run.
struct BuildScript {
  std::vector<BuildCommand> commands;
  std::string system;          ///< As --build-system spells it.
  bool is_build_file = false;  ///< And not a log or a post.
  bool calls_make = false;

  /// How to have make show all of its commands. See make/recursion.hpp for why -B is not for every Makefile.
  [[nodiscard]] std::string dry_run() const {
    return fmt::format("{} | fprofdoctor check -",
                       system == "make" && !calls_make ? "make -n -B" : "make clean && make -n");
  }
};

/// Gives the text of a file that another one names, such as an included Makefile; nothing if it may not be read.
using FileLookup = std::function<std::optional<std::string>(const std::string& name)>;

inline std::optional<std::string> no_file(const std::string& /*name*/) { return std::nullopt; }

/// How many bytes the variables of a file may expand to. Definitions that double at every step would never end.
constexpr std::size_t room_to_expand(std::size_t size) {
  return std::min(256 * size, (std::size_t{16} << 20U) + 2 * size);
}

/// Stands in a word for a value that is known only when the build runs.
inline constexpr std::string_view unknown_value = "{unknown}";

/// Stands for the names that a Makefile works out when it runs.
inline constexpr std::string_view some_objects = "files.o";

/// Nothing unless the words are a compiler's call. In prose, the call ends at the first ordinary word.
std::optional<BuildCommand> as_build_command(const Strings& words, const FileLookup& lookup, bool in_prose = false);

/// For a command that a reader has put together from the settings in a file. Adds nothing unless it is one.
void add_made_up_command(std::vector<BuildCommand>& commands, const Strings& words, std::size_t line,
                         const FileLookup& lookup);

/// A compile and a link command, for a file that tells only whether each step has -pg. A line of 0 means that it has
/// not.
std::vector<BuildCommand> commands_for_steps(Language language, std::size_t compile_line, std::size_t link_line,
                                             bool uncertain);

}  // namespace fprofdoctor::project
