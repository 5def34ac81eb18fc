#include "report/forum/markup.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/printable.hpp"
#include "report/forum/command_edits.hpp"
#include "report/forum/mail_wrapping.hpp"
#include "report/wording.hpp"

namespace fprofdoctor::report {

namespace {

/// (a_b),
const Pattern punctuated_word(R"((?s)(\(*)(.*?)([.,:;?)]*))");
/// a_b, @all, -pg, www.example
const Pattern active_in_markdown(R"([_*\[\]<>@#~|\\&$:/!=^{}]|--|www\.|^-)");

/// A code span then cannot be closed from inside.
std::string without_backticks(std::string_view text) { return replace_all(printable(text), "`", "'"); }

/// A word that Markdown, a mention, an emoji or a link could act on goes in a code span.
std::string markdown_text(std::string_view text) {
  const std::string line = without_backticks(text);
  Strings words;
  for (const std::string_view word : split_fields(line)) {
    const auto [whole, opening, core, closing, unused, also_unused] = punctuated_word.match(word).value();
    words.push_back(active_in_markdown.search(core) ? fmt::format("{}`{}`{}", opening, core, closing)
                                                    : std::string(word));
  }
  return join(words);
}

/// Only three backticks can close a fence. A quote mark in their place would undo a command's own quoting.
std::string markdown_verbatim(const Strings& lines) {
  std::string text = "```text\n";
  for (const std::string& line : lines) text += replace_all(printable(line), "```", R"(\x60\x60\x60)") + "\n";
  return text + "```\n\n";
}

std::string markdown_commands(const Strings& lines, Shell shell) {
  Strings fenced = lines;
  for (std::string& line : fenced) {
    if (shell == Shell::sh && contains(line, "```")) line = with_bytes_escaped(line, [](char c) { return c == '`'; });
  }
  return markdown_verbatim(fenced);
}

constexpr std::size_t plain_width = 72;

std::string plain_paragraph(std::string_view text) {
  return join(wrapped(ascii_only(printable(text)), plain_width, true), "\n") + "\n\n";
}

std::string plain_verbatim(const Strings& lines) {
  std::string text;
  for (const std::string& line : lines) {
    const std::string spelled = ascii_only(printable(line));
    const Strings parts =
        spelled.size() <= plain_width - 2 ? Strings{spelled} : wrapped(spelled, plain_width - 6, true);
    text += "  " + join(parts, "\n      ") + "\n";
  }
  return text + "\n";
}

std::string plain_commands(const Strings& lines, Shell shell) {
  std::string text;
  for (const std::string& line : lines)
    text += "  " + join(wrapped_for_pasting(line, shell, plain_width - 2), "\n  ") + "\n";
  return text + "\n";
}

std::string plain_heading(std::string_view text) {
  const std::string title = plain_paragraph(text);
  return title.substr(0, title.size() - 1) + std::string(std::min(title.size() - 2, plain_width), '-') + "\n\n";
}

}  // namespace

std::string markdown_table(const std::vector<Strings>& rows) {
  std::string text;
  for (const Strings& row : rows) {
    for (const std::string& cell : row) text += "| " + replace_all(markdown_text(cell), "|", "\\|") + " ";
    text += "|\n";
    if (&row == rows.data()) text += join(Strings(row.size() - 1, "|--:"), "") + "|:--|\n";
  }
  return text + "\n";
}

Markup markdown_markup() {
  return {[](std::string_view text) { return "### " + markdown_text(text) + "\n\n"; },
          [](std::string_view text) { return markdown_text(text) + "\n\n"; }, markdown_verbatim, markdown_commands,
          [](std::string_view title, const Strings& lines) {
            const std::string summary = replace_all(replace_all(without_backticks(title), "<", "&lt;"), "@", " ");
            return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", summary, markdown_verbatim(lines));
          }};
}

Markup plain_markup() {
  return {plain_heading, plain_paragraph, plain_verbatim, plain_commands,
          [](std::string_view title, const Strings& lines) {
            const std::string caption = plain_paragraph(std::string(title) + ":");
            return caption.substr(0, caption.size() - 1) + plain_verbatim(lines);
          }};
}

}  // namespace fprofdoctor::report
