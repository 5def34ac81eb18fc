#include "base/pattern.hpp"

#include <re2/re2.h>
#include <algorithm>
#include <stdexcept>

namespace fprofdoctor::inline base {

const re2::RE2& Pattern::compiled() const {
  std::call_once(once_, [&] {
    re2::RE2::Options options(re2::RE2::Latin1);
    options.set_log_errors(false);
    compiled_ = std::make_shared<const re2::RE2>(expression_, options);
  });
  if (!compiled_->ok()) throw std::logic_error(compiled_->error());
  return *compiled_;
}

std::optional<Pattern::Groups> Pattern::find(std::string_view text, bool whole) const {
  const re2::RE2::Anchor anchor = whole ? re2::RE2::ANCHOR_BOTH : re2::RE2::UNANCHORED;
  // Most texts do not match, and saying so is far quicker than finding groups.
  if (!compiled().Match({text.data(), text.size()}, 0, text.size(), anchor, nullptr, 0)) return std::nullopt;
  std::array<re2::StringPiece, Groups().size()> pieces;
  const int count = std::min(compiled().NumberOfCapturingGroups() + 1, static_cast<int>(pieces.size()));
  if (!compiled().Match({text.data(), text.size()}, 0, text.size(), anchor, pieces.data(), count)) return std::nullopt;
  Groups groups;
  for (std::size_t i = 0; i < groups.size(); ++i) groups.at(i) = {pieces.at(i).data(), pieces.at(i).size()};
  return groups;
}

std::optional<Pattern::Groups> Pattern::match(std::string_view text) const { return find(text, true); }

std::optional<Pattern::Groups> Pattern::search(std::string_view text) const { return find(text, false); }

std::vector<Pattern::Groups> Pattern::search_all(std::string_view text, std::size_t most) const {
  std::vector<Groups> all;
  while (const std::optional<Groups> found = all.size() < most ? search(text) : std::nullopt) {
    all.push_back(*found);
    text.remove_prefix(static_cast<std::size_t>((*found)[0].data() - text.data()) + (*found)[0].size());
  }
  return all;
}

std::string_view Pattern::capture(std::string_view text) const { return search(text).value_or(Groups())[1]; }

std::string Pattern::replace_all(std::string_view text, const char* replacement) const {
  std::string result(text);
  re2::RE2::GlobalReplace(&result, compiled(), replacement);
  return result;
}

}  // namespace fprofdoctor::inline base
