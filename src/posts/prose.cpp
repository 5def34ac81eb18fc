#include "posts/prose.hpp"

#include <algorithm>
#include <ranges>

namespace fprofdoctor::posts {

namespace {

/// The three parts share their blanks.
bool is_denied(std::string_view before, std::string_view phrase, std::string_view after) {
  before.remove_prefix(before.size() - std::min<std::size_t>(before.size(), 80));
  if (has_term(std::string(before) + "$ ", "denied-place") || has_term(" ^" + std::string(after), "denied-after") ||
      has_term(phrase.substr(phrase.find(' ', 1)), "denial"))
    return true;
  const std::vector<std::string_view> words = split_fields(before);
  std::string since = " ";
  for (const std::string_view word : words | std::views::reverse | std::views::take(5)) {
    since.insert(0, fmt::format(" {}", word));
    if (has_term(since, "end-of-denial")) return false;
    if (has_term(since, "denial")) return true;
  }
  return false;
}

bool is_fact(const Clause& clause) { return clause.mood == Clause::Mood::fact; }
bool is_description(const Clause& clause, bool denied) {
  return (is_fact(clause) || clause.mood == Clause::Mood::cured) && !denied;
}

}  // namespace

Prose::Prose(const Thread& thread) : thread_(thread) {
  bool after_success = false;
  for (const Clause& clause : thread.clauses) {
    starts_.push_back(text_.size());
    // "It works on Linux, but not on Windows" denies nothing.
    text_.append(after_success ? replace_all(clause.words, " ^ but not ", " ^ it fails ") : clause.words).append("\n");
    after_success = clause.mood == Clause::Mood::other_run;
  }
  starts_.push_back(text_.size());
}

std::vector<Prose::Hit> Prose::search(std::string_view name, std::size_t most, const Filter& is_wanted) const {
  const std::string_view text = text_;
  const Pattern* pattern = find_term(name);
  const Confidence confidence = name.ends_with('?') ? Confidence::possible : Confidence::likely;
  std::vector<Hit> hits;
  for (std::size_t from = 0; pattern != nullptr && hits.size() < most;) {
    const std::optional<Pattern::Groups> found = pattern->search(text.substr(from));
    if (!found) break;
    const std::string_view phrase = (*found)[0];
    const auto start = static_cast<std::size_t>(phrase.data() - text.data());
    const auto next = std::ranges::upper_bound(starts_, start);
    const Clause& clause = thread_.clauses[static_cast<std::size_t>(next - starts_.begin()) - 1];
    if (is_wanted(clause, is_denied(text.substr(*(next - 1), start + 1 - *(next - 1)), phrase,
                                    text.substr(start + phrase.size() - 1, 40))))
      hits.push_back({split_words(phrase), {confidence, {thread_.quote(clause.line, clause.text)}}, &clause});
    from = *next;
  }
  return hits;
}

std::optional<Prose::Hit> Prose::first(std::string_view name, const Filter& is_wanted) const {
  std::vector<Hit> hits = search(name, 1, is_wanted);
  if (hits.empty()) hits = search(fmt::format("{}?", name), 1, is_wanted);
  return hits.empty() ? std::nullopt : std::optional(hits[0]);
}

std::optional<Prose::Hit> Prose::states(std::string_view name) const {
  return first(name, [](const Clause& clause, bool /*denied*/) { return is_fact(clause); });
}

std::optional<Prose::Hit> Prose::affirms(std::string_view name) const {
  return first(name, [](const Clause& clause, bool denied) { return is_fact(clause) && !denied; });
}

std::optional<Prose::Hit> Prose::denies(std::string_view name) const {
  return first(name, [](const Clause& clause, bool denied) { return is_fact(clause) && denied; });
}

std::optional<Prose::Hit> Prose::describes(std::string_view name) const { return first(name, is_description); }

std::optional<Prose::Hit> Prose::mentions(std::string_view name) const {
  return first(name, [](const Clause& /*clause*/, bool /*denied*/) { return true; });
}

std::vector<Prose::Hit> Prose::descriptions(std::string_view name) const { return search(name, 64, is_description); }

std::vector<Prose::Hit> Prose::complaints(std::string_view name) const {
  return search(name, 64, [](const Clause& clause, bool /*denied*/) {
    return clause.is_prose && (is_fact(clause) || clause.mood == Clause::Mood::guess);
  });
}

}  // namespace fprofdoctor::posts
