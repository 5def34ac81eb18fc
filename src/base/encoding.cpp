#include "base/encoding.hpp"

#include <utf8.h>
#include <algorithm>

#include "base/bytes.hpp"
#include "base/text.hpp"

namespace fprofdoctor::inline base {

namespace {

std::string as_utf8(std::string_view bytes) {
  std::string from_utf16;
  if (starts_with_any(bytes, {"\xff\xfe", "\xfe\xff"})) {
    std::u16string units;
    for (std::uint64_t at = 0; at + 1 < bytes.size(); at += 2)
      units += static_cast<char16_t>(ByteView{bytes, bytes[0] == '\xfe'}.u16(at));
    // Half of a pair comes out as bad bytes. At the very end, it would make the call read on.
    units += u'\n';
    utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(from_utf16));
    if (from_utf16.ends_with('\n')) from_utf16.pop_back();
    bytes = from_utf16;
  }
  std::string text;
  utf8::unchecked::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
  return text;
}

}  // namespace

bool looks_like_text(std::string_view start) {
  const auto is_binary = [](char c) { return static_cast<std::uint8_t>(c) < 7 || (c >= 14 && c < 26); };
  return !start.empty() && std::ranges::none_of(as_utf8(start), is_binary);
}

std::string decoded_text(std::string_view bytes) {
  const std::string text = replace_all(replace_all(as_utf8(bytes), "\ufeff", ""), "\r\r\n", "\n");
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace fprofdoctor::inline base
