#include "posts/terms.hpp"

#include <map>

#include "base/text.hpp"

namespace fprofdoctor::posts {

namespace {

/// The mark of a full stop, a quotation or emphasis at either end of a word
const Pattern outer_marks(R"(^['~]+|[.':]+$)");
/// 20s, 1.5h
const Pattern figure_with_unit(R"(^(\d+(?:\.\d+)?)-?([a-z]+)$)");
const Pattern special_in_pattern(R"(([\\.+?^$#]))");

class Terms {
 public:
  Terms() {
    const std::string text = replace_all(term_files().at(0).text, "\n ", " ");
    for (const std::string_view line : split_lines(text)) {
      if (line.empty() || line.starts_with('#')) continue;
      Strings choices;
      for (const std::string_view phrase : split(line.substr(line.find(':') + 1), ','))
        choices.push_back(expression_of(phrase));
      entries_.try_emplace(std::string(line.substr(0, line.find(':'))), "(?:" + join(choices, "|") + ")");
    }
  }

  [[nodiscard]] const Pattern* find(std::string_view name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? nullptr : &found->second.pattern;
  }

 private:
  struct Entry {
    explicit Entry(const std::string& words) : expression(" " + words) {}
    std::string expression;
    Pattern pattern{expression.c_str()};
  };

  /// Each word takes the blank after it.
  [[nodiscard]] std::string word_expression(std::string_view word) const {
    if (word == ".." || word == "...") return fmt::format(R"((?:[^ \n]+ ){{0,{}}}?)", word == ".." ? 3 : 9);
    const bool is_optional = word.size() > 1 && word.ends_with('?');
    Strings choices;
    for (const std::string_view choice : split(word.substr(0, word.size() - (is_optional ? 1 : 0)), '|')) {
      choices.push_back(lower(choice) != choice
                            ? entries_.at(std::string(choice)).expression.substr(1)
                            : replace_all(special_in_pattern.replace_all(choice, R"(\\\1)"), "*", R"([^ \n]*)") + " ");
    }
    return fmt::format("(?:{}){}", join(choices, "|"), is_optional ? "?" : "");
  }

  [[nodiscard]] std::string expression_of(std::string_view phrase) const {
    if (const std::size_t plus = phrase.find(" + "); plus != std::string_view::npos)
      return fmt::format("{0}{2}{1}|{1}{2}{0}", expression_of(phrase.substr(0, plus)),
                         expression_of(phrase.substr(plus + 3)), word_expression("..."));
    std::string expression;
    for (const std::string_view word : split_fields(phrase)) expression += word_expression(word);
    return expression;
  }

  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace

std::string words_of(std::string_view clause) {
  std::string spaced;
  for (const char c : lower(replace_all(clause, "\\_", "_"))) {
    const bool is_mark = contains(",;!\"`*()[]{}<>|=$\t\n", {&c, 1});
    if (c == '?' || c == '%') spaced += {' ', c};
    spaced += is_mark || c == '?' || c == '%' ? ' ' : c;
  }
  std::string words = " ^ ";
  for (const std::string_view field : split_fields(spaced)) {
    const bool is_plain = is_letter(field.front()) && is_letter(field.back());
    const std::string word =
        is_plain ? std::string(field) : figure_with_unit.replace_all(outer_marks.replace_all(field, ""), R"(\1 \2)");
    if (!word.empty()) words.append(word).append(" ");
  }
  return words + (trim(clause).ends_with(':') ? ": $ " : "$ ");
}

const Pattern* find_term(std::string_view name) {
  static const Terms terms;
  return terms.find(name);
}

const Pattern& term(std::string_view name) {
  const Pattern* found = find_term(name);
  if (found == nullptr) throw std::logic_error(fmt::format("terms.txt has no entry {}", name));
  return *found;
}

}  // namespace fprofdoctor::posts
