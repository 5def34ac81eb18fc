#include "render/mail_wrapping.hpp"

#include "render/wording.hpp"

namespace fprofdoctor {

namespace {

/// The words with their quotes still on.
Words spelled_words(std::string_view line, Shell shell) {
  Words words(1);
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == ' ' && quote == 0) {
      if (!words.back().empty()) words.emplace_back();
      continue;
    }
    words.back() += c;
    if (c == '\\' && shell == Shell::sh && quote != '\'' && at + 1 < line.size()) {
      words.back() += line[++at];
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    }
  }
  return words;
}

std::string_view continuation_in(Shell shell) {
  if (shell == Shell::sh) return " \\";
  return shell == Shell::cmd ? " ^" : " `";
}

Words as_comments(std::string_view line, const std::string& mark, std::size_t width) {
  Words lines{mark + "Join the next lines, without their marks:"};
  for (const std::size_t room = width - mark.size(); !line.empty(); line.remove_prefix(std::min(room, line.size())))
    lines.push_back(mark + std::string(line.substr(0, room)));
  return lines;
}

}  // namespace

Words wrapped_for_pasting(std::string_view line, Shell shell, std::size_t width) {
  if (line.size() <= width) return {std::string(line)};
  if (starts_with_any(line, {"# ", "rem "})) {
    const std::string mark(line.substr(0, line.find(' ') + 1));
    Words lines = wrapped(line.substr(mark.size()), width - mark.size(), true);
    for (std::string& each : lines) each.insert(0, mark);
    return lines;
  }
  // make's lines follow sh whatever the shell is, and a call in CMake or Meson goes on without a mark.
  const std::string_view start = trim(line);
  const bool is_call =
      start.substr(std::min(start.size(), start.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"))).starts_with('(');
  if (is_call || start.starts_with("override ")) shell = Shell::sh;
  const std::string_view continuation = is_call ? "" : continuation_in(shell);

  Words lines;
  for (const std::string& word : spelled_words(start, shell)) {
    if (word.size() + 4 > width) return as_comments(line, shell == Shell::cmd ? "rem " : "# ", width);
    if (lines.empty()) {
      lines.push_back(word);
    } else if (lines.back().size() + word.size() + 3 <= width) {
      lines.back() += " " + word;
    } else {
      lines.back() += continuation;
      lines.push_back("  " + word);
    }
  }
  return lines;
}

}  // namespace fprofdoctor
