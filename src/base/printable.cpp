#include "base/printable.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <array>
#include <cstdint>

namespace fprofdoctor::inline base {

namespace {

struct Letter {
  std::uint32_t code;
  std::size_t size;
  bool valid;
};

Letter first_letter(std::string_view text) {
  const std::string_view start = text.substr(0, static_cast<std::uint8_t>(text[0]) < 0x80 ? 1 : 4);
  const auto* next = start.begin();
  if (utf8::find_invalid(start.begin(), start.end()) == next) return {static_cast<std::uint8_t>(text[0]), 1, false};
  const std::uint32_t code = utf8::unchecked::next(next);
  return {code, static_cast<std::size_t>(next - start.begin()), true};
}

bool is_displayed(std::uint32_t code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return !control && !reorders;
}

std::string spell_out_unless(std::string_view text, bool (*keeps)(std::uint32_t code)) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const Letter letter = first_letter(text);
    if (letter.valid && keeps(letter.code)) {
      result += text.substr(0, letter.size);
    } else if (letter.size == 1) {
      result += fmt::format("\\x{:02x}", letter.code);
    } else {
      result += fmt::format("\\u{:04x}", letter.code);
    }
    text.remove_prefix(letter.size);
  }
  return result;
}

}  // namespace

std::string printable(std::string_view text) { return spell_out_unless(text, is_displayed); }

std::string ascii_only(std::string_view text) {
  return spell_out_unless(text, [](std::uint32_t code) { return code < 0x80; });
}

}  // namespace fprofdoctor::inline base
