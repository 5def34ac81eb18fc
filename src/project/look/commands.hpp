// What shell commands would write, as far as reading them can tell. It errs towards too much.
#pragma once

#include <set>
#include <utility>

#include "host/environment.hpp"

namespace fprofdoctor::project {

struct Write {
  Path path;                       ///< Whole, with links followed.
  Path file;                       ///< That has the command.
  bool of_time_or_rights = false;  ///< As by touch and chmod.
};

class CommandReader {
 public:
  explicit CommandReader(host::Environment environment) : variables_(std::move(environment)) {}

  /// The scripts that the commands call are read too.
  void read(std::string_view commands, const Path& folder, const Path& file);
  void read_words(const Strings& words, const Path& folder, const Path& file);
  void note_write(const std::string& name, const Path& folder, const Path& file, bool of_time_or_rights = false);

  [[nodiscard]] const std::vector<Write>& writes() const { return writes_; }
  /// Those that are called by a whole path.
  [[nodiscard]] const Strings& compilers() const { return compilers_; }
  /// The calls of make, cmake and meson, each with the folder that it builds in.
  std::vector<std::pair<Path, Strings>> take_builds() { return std::exchange(builds_, {}); }

 private:
  [[nodiscard]] std::string expanded(std::string_view word) const;
  void read_compiler_call(const Strings& words, const Path& folder, const Path& file);
  void read_build_call(const Strings& words, const Path& folder, const Path& file);
  void read_other_call(const std::string& name, const Strings& words, const Path& folder, const Path& file);
  void read_script_file(const Path& script, const Path& folder);
  /// In code that is not read here, any path may be written.
  void note_paths_in(const Path& code, const Path& folder);
  void note_paths_in_sources_of(const Path& helper, const Path& folder);

  host::Environment variables_;
  std::vector<Write> writes_;
  Strings compilers_;
  std::vector<std::pair<Path, Strings>> builds_;
  std::set<Path> scripts_read_;
  std::set<std::pair<Path, bool>> noted_;
};

/// The whole paths that a text names, and those that climb out of `folder`, if this user could change them.
std::vector<Path> paths_named_in(std::string_view text, const Path& folder);
/// Whether a write there could cost the user a file.
bool is_users_place(const Path& path);

}  // namespace fprofdoctor::project
