#include "report/forum/mail_wrapping.hpp"

#include "base/printable.hpp"
#include "report/forum/command_edits.hpp"
#include "report/wording.hpp"

namespace fprofdoctor::report {

namespace {

/// The words with their quotes still on.
Strings spelled_words(std::string_view line, Shell shell) {
  Strings words(1);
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

Strings as_comments(std::string_view line, std::string_view advice, Shell shell, std::size_t width) {
  const std::string mark = shell == Shell::cmd ? "rem " : "# ";
  Strings lines{mark + std::string(advice)};
  for (const std::size_t room = width - mark.size(); !line.empty(); line.remove_prefix(std::min(room, line.size())))
    lines.push_back(mark + std::string(line.substr(0, room)));
  return lines;
}

}  // namespace

Strings wrapped_for_pasting(std::string_view original, Shell shell, std::size_t width) {
  const bool is_for_build_file = is_build_file_line(original);
  // make's lines follow sh whatever the shell is.
  if (is_for_build_file) shell = Shell::sh;
  std::string spelled = printable(original);
  if (shell == Shell::sh && !is_for_build_file && !is_comment_line(spelled))
    spelled = with_bytes_escaped(spelled, [](char c) { return static_cast<std::uint8_t>(c) >= 0x80; });
  const std::string ascii = ascii_only(spelled);
  const std::string_view line = ascii;
  if (ascii != spelled && !is_comment_line(line))
    return as_comments(line, "Join these, with the real letter for each \\uXXXX:", shell, width);
  if (line.size() <= width) return {ascii};
  if (is_comment_line(line)) {
    const std::string mark(line.substr(0, line.find(' ') + 1));
    Strings lines = wrapped(line.substr(mark.size()), width - mark.size(), true);
    for (std::string& each : lines) each.insert(0, mark);
    return lines;
  }
  // A call in CMake or Meson goes on without a mark.
  const std::string_view start = trim(line);
  const bool is_call = is_for_build_file && !start.starts_with("override ");
  const std::string_view continuation = is_call ? "" : continuation_in(shell);

  Strings lines;
  for (const std::string& word : spelled_words(start, shell)) {
    if (word.size() + 4 > width) return as_comments(line, "Join the next lines, without their marks:", shell, width);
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

}  // namespace fprofdoctor::report
