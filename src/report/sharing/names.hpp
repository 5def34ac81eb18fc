#pragma once

#include <functional>

#include "host/identity.hpp"

namespace fprofdoctor::report {

/// Where a user's or host's name counts as one. Elsewhere the same word may be a routine or a variable.
enum class Reach : std::uint8_t { anywhere, paths, absolute_paths };

/// Finds user names, host names and home folders in text.
class PrivateNames {
 public:
  /// Given where a name is, and its usual stand-in, gives what to put there.
  using Replacer = std::function<std::string(std::size_t at, std::size_t size, std::string_view stand_in)>;

  explicit PrivateNames(const host::Identity& identity);

  [[nodiscard]] std::string hidden(std::string_view text, Reach reach) const;
  [[nodiscard]] std::string replaced(std::string_view text, Reach reach, const Replacer& replace) const;

 private:
  struct Name {
    std::string text;  ///< As `comparable_path` spells it.
    std::string_view stand_in;
    bool is_home;

    [[nodiscard]] bool stands_at(std::string_view searched, std::size_t at, Reach reach) const;
  };

  std::vector<Name> names_;
};

}  // namespace fprofdoctor::report
