#include "base/shell.hpp"

#include <algorithm>

#include "base/printable.hpp"

namespace fprofdoctor::inline base {

namespace {

bool needs_no_quotes(std::string_view word, std::string_view safe_marks) {
  return !word.empty() && std::ranges::all_of(word, [&](char c) {
    return is_letter_or_digit(c) || safe_marks.find(c) != std::string_view::npos;
  });
}

std::string quoted_for_sh(std::string_view word) {
  if (needs_no_quotes(word, "_-+=.,:/@%")) return std::string(word);
  if (printable(word) == word) return "'" + replace_all(word, "'", "'\\''") + "'";
  // Control characters are spelled out, so that the snippet stays one harmless line.
  std::string result = "$'";
  for (const char c : word) {
    const bool plain = c >= ' ' && c <= '~' && c != '\'' && c != '\\';
    result += plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(c));
  }
  return result + "'";
}

std::string quoted_for_cmd(std::string_view word) {
  if (needs_no_quotes(word, "_-+=.,:/@\\")) return std::string(word);
  std::string inner = replace_all(replace_all(printable(word), "\"", "\"\""), "%", "%%");
  // A backslash would escape the closing quote.
  inner.append(inner.size() - (inner.find_last_not_of('\\') + 1), '\\');
  return '"' + inner + '"';
}

/// PowerShell splits a bare -Wl,x at the comma and -std=a.b at the dot, and takes curly quotes as straight ones.
std::string quoted_for_powershell(std::string_view word) {
  if (needs_no_quotes(word, word.starts_with('-') ? "_-+=" : "_-+=.:/\\")) return std::string(word);
  std::string inner = printable(word);
  for (const std::string_view quote : {"'", "\u2018", "\u2019", "\u201a", "\u201b"})
    inner = replace_all(inner, quote, fmt::format("{0}{0}", quote));
  return "'" + inner + "'";
}

}  // namespace

Strings split_command(std::string_view line, Shell shell) {
  Strings words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    char c = line[at];
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n' || c == '\r')) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || (c == '\'' && shell == Shell::sh))) {
      quote = c;
    } else {
      const bool can_escape = shell == Shell::sh && c == '\\' && quote != '\'' && at + 1 < line.size();
      if (can_escape && (quote == 0 || contains("\"\\$`", line.substr(at + 1, 1)))) c = line[++at];
      words.back() += c;
    }
  }
  return words;
}

std::string shell_word(std::string_view word, Shell shell) {
  if (shell == Shell::powershell) return quoted_for_powershell(word);
  return shell == Shell::sh ? quoted_for_sh(word) : quoted_for_cmd(word);
}

std::string file_argument(const std::string& file) { return starts_with_any(file, {"-", "@"}) ? "./" + file : file; }

std::string command_text(const Strings& words, Shell shell) {
  Strings spelled;
  for (const std::string& word : words) spelled.push_back(shell_word(word, shell));
  const bool needs_call_sign = shell == Shell::powershell && !spelled.empty() && spelled[0].starts_with('\'');
  return (needs_call_sign ? "& " : "") + join(spelled);
}

std::string windows_command_line(const Strings& words) {
  Strings spelled;
  for (const std::string& word : words) {
    // Backslashes are special only before a quote, the closing one included.
    std::string inner;
    std::size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') inner.append(backslashes + 1, '\\');
      inner += c;
      backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    spelled.push_back(needs_no_quotes(word, "_-+=.,:/@\\") ? word : '"' + inner.append(backslashes, '\\') + '"');
  }
  return join(spelled);
}

std::string batch_command_line(const Strings& words) {
  Strings spelled;
  // A batch file splits its arguments at commas and equals signs too.
  for (const std::string& word : words)
    spelled.push_back(needs_no_quotes(word, "_-+.:/@\\") ? word : '"' + replace_all(word, "\"", "\"\"") + '"');
  return fmt::format("cmd.exe /d /s /c \"{}\"", join(spelled));
}

}  // namespace fprofdoctor::inline base
