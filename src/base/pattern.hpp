#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace fprofdoctor::inline base {

/// A regular expression over bytes, in RE2's syntax, so its time is linear in the text whatever that holds. It is
/// compiled when it is first used. Give each a name, and an example of what it matches.
class Pattern {
 public:
  /// The whole match, and then each group in brackets. They point into the text; one that took no part is empty.
  using Groups = std::array<std::string_view, 6>;

  explicit constexpr Pattern(const char* expression) : expression_(expression) {}

  /// All of the text.
  [[nodiscard]] std::optional<Groups> match(std::string_view text) const;
  /// The first place in the text.
  [[nodiscard]] std::optional<Groups> search(std::string_view text) const;
  /// The first `most` places, from left to right. The pattern must not match an empty text.
  [[nodiscard]] std::vector<Groups> search_all(std::string_view text, std::size_t most = SIZE_MAX) const;
  /// The first group of the first place, or an empty text.
  [[nodiscard]] std::string_view capture(std::string_view text) const;
  /// In `replacement`, \1 stands for the first group.
  [[nodiscard]] std::string replace_all(std::string_view text, const char* replacement) const;

 private:
  [[nodiscard]] const re2::RE2& compiled() const;
  [[nodiscard]] std::optional<Groups> find(std::string_view text, bool whole) const;

  const char* expression_;
  mutable std::once_flag once_;
  mutable std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace fprofdoctor::inline base
