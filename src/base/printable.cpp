#include "base/printable.hpp"

#include <fmt/format.h>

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
  const std::uint32_t lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1, true};
  const Letter stray{lead, 1, false};
  if (lead < 0xc2 || lead > 0xf4) return stray;
  const std::size_t size = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  if (text.size() < size) return stray;
  std::uint32_t code = lead & (0x7fU >> size);
  for (const char c : text.substr(1, size - 1)) {
    const std::uint32_t byte = static_cast<std::uint8_t>(c);
    if ((byte & 0xc0U) != 0x80) return stray;
    code = code << 6U | (byte & 0x3fU);
  }
  constexpr std::array<std::uint32_t, 3> smallest{0x80, 0x800, 0x10000};
  if (code < smallest.at(size - 2) || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return stray;
  return {code, size, true};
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
