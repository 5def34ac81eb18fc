#include "project/make/functions.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>

namespace fprofdoctor::project {

namespace {

/// No path is longer, and each word of a list may be given a copy.
constexpr std::size_t longest_affix = 1024;

std::string for_each_word(std::string_view list, const std::function<std::string(const std::string&)>& change) {
  Strings words;
  for (const std::string& word : split_words(list)) {
    if (std::string changed = change(word); !changed.empty()) words.push_back(std::move(changed));
  }
  return join(words);
}

std::string substituted_word(const std::string& word, std::string_view pattern, std::string replacement) {
  const std::optional<std::string> stem = stem_in(word, pattern);
  if (!stem) return word;
  const std::size_t mark = replacement.find('%');
  return mark == std::string::npos ? replacement : replacement.replace(mark, 1, *stem);
}

}  // namespace

std::optional<std::string> stem_in(const std::string& word, std::string_view pattern) {
  const std::size_t mark = pattern.find('%');
  if (mark == std::string_view::npos) return word == pattern ? std::optional(word) : std::nullopt;
  if (word.size() < pattern.size() - 1 || !word.starts_with(pattern.substr(0, mark)) ||
      !word.ends_with(pattern.substr(mark + 1)))
    return std::nullopt;
  return word.substr(mark, word.size() + 1 - pattern.size());
}

Strings make_arguments(std::string_view text) {
  Strings arguments(1);
  int depth = 0;
  for (const char c : text) {
    depth += (c == '(' || c == '{' ? 1 : 0) - (c == ')' || c == '}' ? 1 : 0);
    if (c == ',' && depth == 0) {
      arguments.emplace_back();
    } else {
      arguments.back() += c;
    }
  }
  return arguments;
}

std::optional<std::string> call_text_function(std::string_view name, const Strings& arguments) {
  const std::string& list = arguments.back();
  const std::string first(trim(arguments[0]).substr(0, longest_affix));
  const std::string second(arguments.size() > 2 ? trim(arguments[1]).substr(0, longest_affix) : "");
  const auto each = [&](const auto& change) { return for_each_word(list, change); };
  if (is_one_of(name, {"wildcard", "strip", "sort", "abspath", "realpath"})) return list;
  if (name == "subst")
    return first.empty() || second.size() * list.size() > (1U << 24U) ? list : replace_all(list, first, second);
  if (name == "patsubst") return each([&](const std::string& word) { return substituted_word(word, first, second); });
  if (name == "addprefix") return each([&](const std::string& word) { return first + word; });
  if (name == "addsuffix") return each([&](const std::string& word) { return word + first; });
  if (name == "notdir") return each([](const std::string& word) { return word.substr(word.rfind('/') + 1); });
  if (name == "basename")
    return each(
        [](const std::string& word) { return std::filesystem::path(word).replace_extension().generic_string(); });
  if (name == "dir")
    return each(
        [](const std::string& word) { return contains(word, "/") ? word.substr(0, word.rfind('/') + 1) : "./"; });
  if (name == "firstword") return std::string(trim(list).substr(0, trim(list).find(' ')));
  if (name == "findstring") return contains(list, first) ? first : "";
  if (name != "filter" && name != "filter-out") return std::nullopt;
  const Strings patterns = split_words(first);
  return each([&](const std::string& word) {
    const bool fits =
        std::ranges::any_of(patterns, [&](const std::string& pattern) { return stem_in(word, pattern).has_value(); });
    return fits == (name == "filter") ? word : "";
  });
}

}  // namespace fprofdoctor::project
