#pragma once

#include "report/forum/markup.hpp"

namespace fprofdoctor::report {

/// How much of each part a post may hold.
struct Budget {
  std::size_t lines;
  std::size_t line_length;
  std::size_t findings;
};

/// Adds the parts of a post to `text`, each cut to the budget.
struct PostParts {
  const Markup& markup;
  Budget budget;
  Shell shell;
  std::string text;

  void heading(const std::string& words);
  void paragraph(const std::string& words);
  void verbatim(const Strings& lines);
  /// A command that is cut short could leave a quotation open, so it is given whole or not at all.
  void commands(std::string_view lines);
  void folded(const std::string& title, const Strings& lines);
};

/// With a capital, unless it starts with a tool's name.
std::string as_sentence(const std::string& words);

}  // namespace fprofdoctor::report
