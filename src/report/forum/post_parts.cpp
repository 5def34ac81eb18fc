#include "report/forum/post_parts.hpp"

namespace fprofdoctor::report {

namespace {

std::string shortened(const std::string& line, const Budget& budget) {
  return line.size() <= budget.line_length ? line : line.substr(0, budget.line_length) + "...";
}

Strings shortened(const Strings& lines, const Budget& budget) {
  Strings kept;
  for (const std::string& line : at_most(budget.lines, lines)) kept.push_back(shortened(line, budget));
  if (lines.size() > kept.size()) kept.push_back(fmt::format("({} more)", lines.size() - kept.size()));
  return kept;
}

}  // namespace

void PostParts::heading(const std::string& words) { text += markup.heading(shortened(words, budget)); }

void PostParts::paragraph(const std::string& words) { text += markup.paragraph(shortened(words, budget)); }

void PostParts::verbatim(const Strings& lines) {
  if (!lines.empty()) text += markup.verbatim(shortened(lines, budget));
}

void PostParts::commands(std::string_view lines) {
  const std::vector<std::string_view> each = split_lines(lines);
  if (lines.size() > budget.lines * budget.line_length) {
    paragraph("(The commands are too long for a post.)");
  } else if (!each.empty()) {
    text += markup.commands({each.begin(), each.end()}, shell);
  }
}

void PostParts::folded(const std::string& title, const Strings& lines) {
  if (!lines.empty()) text += markup.folded(shortened(title, budget), shortened(lines, budget));
}

std::string as_sentence(const std::string& words) {
  return starts_with_any(words, {"gmon", "gprof"}) || words.empty() ? words
                                                                    : upper(words.substr(0, 1)) + words.substr(1);
}

}  // namespace fprofdoctor::report
