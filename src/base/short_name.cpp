#include "base/short_name.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace fprofdoctor::inline base {

namespace {

const Pattern hidden_namespace(R"(__cxx11::|__1::|\(anonymous namespace\)::|\[abi:\w+\])");
/// "void " in "void std::sort<>()"
const Pattern return_type(R"(^[\w:<>*& ]*?[\w>*&] ([\w:<>~]+<>\(\)))");
/// Its signs are no brackets.
const Pattern operator_name(R"(^operator(?:<=>|<<=?|>>=?|<=?|>=?|->\*?|\(\)))");

std::string emptied(std::string_view text, char open, char close) {
  std::string result;
  std::size_t depth = 0;
  while (!text.empty()) {
    const auto signs = text.starts_with("operator") ? operator_name.search(text) : std::nullopt;
    const std::string_view piece = signs ? (*signs)[0] : text.substr(0, 1);
    text.remove_prefix(piece.size());
    if (!signs && piece[0] == close && depth > 0) --depth;
    if (depth == 0) result += piece;
    if (!signs && piece[0] == open) ++depth;
  }
  return result;
}

}  // namespace

std::string short_name(std::string_view name, std::size_t width) {
  if (name.size() <= width) return std::string(name);
  std::string text = emptied(hidden_namespace.replace_all(name, ""), '<', '>');
  if (text.size() > width) text = return_type.replace_all(emptied(text, '(', ')'), "\\1");
  if (text.size() <= width || width <= 3) return text;
  std::size_t start = text.size() - (width - 3);
  // Not inside a character.
  while (start < text.size() && (static_cast<unsigned char>(text[start]) & 0xc0U) == 0x80) ++start;
  return "..." + text.substr(start);
}

}  // namespace fprofdoctor::inline base
