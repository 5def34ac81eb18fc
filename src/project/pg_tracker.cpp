#include "project/pg_tracker.hpp"

#include "base/pattern.hpp"

namespace fprofdoctor::project {

namespace {

/// -pg, or a name that may be a variable's
const Pattern pg_or_name(R"(-pg\b|-?\w+)");
const Pattern names_fortran(R"((?i)\bfortran\b)");
const Pattern names_cxx(R"(\bCXX\b|'cpp')");

}  // namespace

bool PgTracker::holds_pg(std::string_view text) const {
  while (const auto found = pg_or_name.search(text)) {
    const std::string_view word = (*found)[0];
    if (word == "-pg" || carriers_.contains(word)) return true;
    text.remove_prefix(static_cast<std::size_t>(word.data() - text.data()) + word.size());
  }
  return false;
}

void PgTracker::note_steps(bool compiles, bool links, std::size_t line) {
  if (compiles && compile_line_ == 0) compile_line_ = line;
  if (links && link_line_ == 0) link_line_ = line;
}

void PgTracker::note_languages(std::string_view project_call) {
  if (names_fortran.search(project_call)) language_ = Language::fortran;
  if (!language_) language_ = names_cxx.search(project_call) ? Language::cxx : Language::c;
}

std::vector<BuildCommand> PgTracker::commands() const {
  const bool reaches_no_step = !carriers_.empty() && compile_line_ == 0 && link_line_ == 0;
  // Without project(), it is one part of a larger build.
  return commands_for_steps(language_.value_or(Language::c), compile_line_, link_line_,
                            is_lost_ || reaches_no_step || !language_);
}

}  // namespace fprofdoctor::project
