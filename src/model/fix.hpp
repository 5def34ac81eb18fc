#pragma once

#include "model/setup.hpp"

namespace fprofdoctor {

enum class Step : std::uint8_t { compile, link, both };

/// One typed edit to a Setup.
struct Change {
  enum class Kind : std::uint8_t {
    add_flag,  ///< `words` are one flag and its arguments, as for remove_flag.
    remove_flag,
    set_variable,  ///< A name and a value.
    path_first,
    use_compiler,
    use_gprof,
    use_executable,
    use_profiler,  ///< Its name, and then the lines that run it.
    repair,        ///< `fprofdoctor repair` on the data at hand.
    show_profile,  ///< `fprofdoctor profile` on the data at hand, with `words` as its options.
    run_command,
    paste,  ///< Lines for the user to put somewhere by hand.
  };
  Kind kind;
  Words words;
  Step step = Step::both;

  [[nodiscard]] bool edits_flags() const { return kind == Kind::add_flag || kind == Kind::remove_flag; }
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
inline Change use_compiler(Words command) { return {Change::Kind::use_compiler, std::move(command)}; }
inline Change use_gprof(Words command) { return {Change::Kind::use_gprof, std::move(command)}; }
inline Change use_executable(const Path& file) { return {Change::Kind::use_executable, {file.string()}}; }
inline Change run_command(Words command) { return {Change::Kind::run_command, std::move(command)}; }
inline Change paste(Words lines) { return {Change::Kind::paste, std::move(lines)}; }

enum class Verified : std::uint8_t { probe, build, data, untested, failed };

/// A fix without changes is a manual step.
struct Fix {
  std::string summary;
  Changes changes;
  std::string must_show;  ///< A routine that its commands must print.

  // The engine fills in the rest.
  bool cures = false;  ///< Its changes remove the fault, even if the lines that are printed for them were not tried.
  Verified verified = Verified::untested;
  std::string trial;  ///< What happened when it was tried, or why it was not.
  Changes earlier;    ///< Other faults' fixes, which had to be in place before this fault showed.
  std::string snippet;

  [[nodiscard]] bool worked() const { return verified != Verified::untested && verified != Verified::failed; }
};

/// The flags that the changes add to (or remove from) one step.
Words flags_changed(const Changes& changes, Change::Kind kind, Step step);

Setup with_changes(Setup setup, const Changes& changes);

}  // namespace fprofdoctor
