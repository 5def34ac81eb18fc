#pragma once

#include <set>

#include "project/build_script.hpp"

namespace fprofdoctor::project {

/// Follows -pg through the variables of a CMakeLists.txt or a meson.build, in every branch at once.
class PgTracker {
 public:
  /// Itself, or through a variable.
  [[nodiscard]] bool holds_pg(std::string_view text) const;
  void note_variable(std::string_view name) { carriers_.emplace(name); }
  void note_steps(bool compiles, bool links, std::size_t line);
  /// It goes where it cannot be followed.
  void note_lost() { is_lost_ = true; }
  void note_languages(std::string_view project_call);

  [[nodiscard]] std::vector<BuildCommand> commands() const;

 private:
  std::set<std::string, std::less<>> carriers_;
  std::size_t compile_line_ = 0;
  std::size_t link_line_ = 0;
  bool is_lost_ = false;
  std::optional<Language> language_;
};

}  // namespace fprofdoctor::project
