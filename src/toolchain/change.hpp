#pragma once

#include <cstdint>

#include "base/path.hpp"
#include "base/text.hpp"

namespace fprofdoctor::toolchain {

enum class Step : std::uint8_t { compile, link, both };

/// One typed edit to how a program is built, run or read.
struct Change {
  enum class Kind : std::uint8_t {
    add_flag,  ///< `words` are one flag and its arguments, as for remove_flag.
    remove_flag,
    set_variable,  ///< A name and a value; for a search path that grows, also the folder that now comes first.
    path_first,
    use_compiler,
    link_own_libraries,  ///< The project's shared libraries become part of the program: as "archives", if that word is
                         ///< given.
    use_gprof,
    use_executable,
    use_profiler,  ///< Its name, and then the lines that run it.
    repair,        ///< `fprofdoctor repair` on the data at hand.
    show_profile,  ///< `fprofdoctor profile` on the data at hand, with `words` as its options.
    run_command,
    paste,  ///< Lines for the user to put somewhere by hand.
  };
  Kind kind;
  Strings words;
  Step step = Step::both;

  [[nodiscard]] bool edits_flags() const { return kind == Kind::add_flag || kind == Kind::remove_flag; }
  [[nodiscard]] bool rebuilds() const {
    return edits_flags() || kind == Kind::use_compiler || kind == Kind::link_own_libraries;
  }
  /// It changes how a finished program's profile is read, and needs no new build or run.
  [[nodiscard]] bool only_reads() const {
    return kind == Kind::use_gprof || kind == Kind::use_executable || kind == Kind::repair ||
           kind == Kind::show_profile;
  }
  bool operator==(const Change&) const = default;
};

using Changes = std::vector<Change>;

inline Change add_flag(std::string flag, Step step = Step::both) {
  return {Change::Kind::add_flag, {std::move(flag)}, step};
}
inline Change remove_flag(std::string flag, Step step = Step::both) {
  return {Change::Kind::remove_flag, {std::move(flag)}, step};
}
inline Change set_variable(std::string name, std::string value) {
  return {Change::Kind::set_variable, {std::move(name), std::move(value)}};
}
inline Change path_first(const Path& folder) { return {Change::Kind::path_first, {folder.string()}}; }
inline Change use_compiler(Strings command) { return {Change::Kind::use_compiler, std::move(command)}; }
inline Change use_gprof(Strings command) { return {Change::Kind::use_gprof, std::move(command)}; }
inline Change use_executable(const Path& file) { return {Change::Kind::use_executable, {file.string()}}; }
inline Change run_command(Strings command) { return {Change::Kind::run_command, std::move(command)}; }
inline Change paste(Strings lines) { return {Change::Kind::paste, std::move(lines)}; }

/// The flags that the changes add to (or remove from) one step.
Strings flags_changed(const Changes& changes, Change::Kind kind, Step step);

/// One step's flags, with the changes made.
Strings edited_flags(Strings flags, const Changes& changes, Step step);

}  // namespace fprofdoctor::toolchain
