// Build files and logs are read, and never evaluated. What only running them could tell is marked as uncertain.
#pragma once

#include <algorithm>
#include <functional>

#include "model/build_script.hpp"

namespace fprofdoctor {

/// Gives the text of a file that another one names, such as an included Makefile; nothing if it may not be read.
using FileLookup = std::function<std::optional<std::string>(const std::string& name)>;

inline std::optional<std::string> no_file(const std::string& /*name*/) { return std::nullopt; }

/// How many bytes the variables of a file may expand to. Definitions that double at every step would never end.
constexpr std::size_t room_to_expand(std::size_t size) {
  return std::min(256 * size, (std::size_t{16} << 20U) + 2 * size);
}

/// A recipe is sh from a Makefile, which has had its room already.
enum class ScriptKind : std::uint8_t { sh, recipe, batch, pasted };
std::vector<BuildCommand> read_script(std::string_view text, ScriptKind kind, const FileLookup& lookup);
std::vector<BuildCommand> read_makefile(std::string_view text, const FileLookup& lookup);
std::vector<BuildCommand> read_ninja_file(std::string_view text, const FileLookup& lookup);
std::vector<BuildCommand> read_compile_commands(std::string_view text, const FileLookup& lookup);
/// CMake's flags.make for one target.
std::vector<BuildCommand> read_cmake_flags(std::string_view text);
std::vector<BuildCommand> read_fpm_manifest(std::string_view text);

/// Chooses among the readers above by the name and the text. `file` is empty for standard input.
BuildScript read_build_file(const std::string& file, std::string_view text, const FileLookup& lookup);

/// Stands in a word for a value that is known only when the build runs.
inline constexpr std::string_view unknown_value = "{unknown}";

/// Nothing unless the words are a compiler's call. In prose, the call ends at the first ordinary word.
std::optional<BuildCommand> as_build_command(const Words& words, const FileLookup& lookup, bool in_prose = false);

}  // namespace fprofdoctor
