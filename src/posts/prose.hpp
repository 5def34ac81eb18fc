#pragma once

#include <functional>

#include "posts/terms.hpp"
#include "posts/thread.hpp"
#include "posts/vocabulary.hpp"

namespace fprofdoctor::posts {

/// Searches a thread's clauses for the entries of terms.txt, by their names. Where only an entry's looser phrases fit,
/// the source is a guess.
class Prose {
 public:
  struct Hit {
    Strings words;  ///< Those that the phrase covers.
    Source source;
    const Clause* clause = nullptr;
  };

  explicit Prose(const Thread& thread);

  /// Among the facts, whatever stands around it.
  [[nodiscard]] std::optional<Hit> states(std::string_view name) const;
  /// The same, unless it is denied: "no threads", "not on Windows".
  [[nodiscard]] std::optional<Hit> affirms(std::string_view name) const;
  [[nodiscard]] std::optional<Hit> denies(std::string_view name) const;
  /// As `affirms`, for what does not change when trouble is cured: the system, the program.
  [[nodiscard]] std::optional<Hit> describes(std::string_view name) const;
  /// In any mood.
  [[nodiscard]] std::optional<Hit> mentions(std::string_view name) const;

  // These give up to 64 clauses, and no looser phrases unless the name asks for them.
  [[nodiscard]] std::vector<Hit> descriptions(std::string_view name) const;
  /// Among sentences that are facts or guesses.
  [[nodiscard]] std::vector<Hit> complaints(std::string_view name) const;

 private:
  using Filter = std::function<bool(const Clause& clause, bool is_denied)>;
  [[nodiscard]] std::vector<Hit> search(std::string_view name, std::size_t most, const Filter& is_wanted) const;
  [[nodiscard]] std::optional<Hit> first(std::string_view name, const Filter& is_wanted) const;

  const Thread& thread_;
  std::string text_;                 ///< A line of words for each clause.
  std::vector<std::size_t> starts_;  ///< Of each line, and then the end.
};

inline Sign sign_from(const std::optional<Prose::Hit>& hit) { return hit ? Sign(hit->source) : std::nullopt; }

}  // namespace fprofdoctor::posts
