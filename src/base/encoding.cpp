#include "base/encoding.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <optional>

#include "base/bytes.hpp"
#include "base/text.hpp"

namespace fprofdoctor::inline base {

namespace {

namespace conv = boost::locale::conv;

/// The byte order, if the text is UTF-16: PowerShell's > writes a mark, and a pipe may not.
std::optional<bool> utf16_is_big_endian(std::string_view bytes) {
  if (starts_with_any(bytes, {"\xff\xfe", "\xfe\xff"})) return bytes[0] == '\xfe';
  for (const bool big_endian : {false, true}) {
    const ByteView start{bytes.substr(0, 32), big_endian};
    bool all_letters = start.has(0, 32);
    for (std::uint64_t at = 0; at < 32; at += 2)
      all_letters = all_letters && start.u16(at) >= '\t' && start.u16(at) < 0x100;
    if (all_letters) return big_endian;
  }
  return std::nullopt;
}

/// Of the letters in which Windows-1252 differs from Latin-1, only the dashes, quotes and dots matter here.
std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view from_0x91 = u"\u2018\u2019\u201c\u201d\u2022\u2013\u2014";
  std::u16string letters;
  for (const char c : bytes) {
    const std::size_t code = static_cast<std::uint8_t>(c);
    letters += code - 0x91 < from_0x91.size() ? from_0x91[code - 0x91] : static_cast<char16_t>(code);
    if (code == 0x85) letters.back() = u'\u2026';
  }
  return conv::utf_to_utf<char>(letters);
}

std::string as_utf8(std::string_view bytes) {
  if (const std::optional<bool> big_endian = utf16_is_big_endian(bytes)) {
    std::u16string units;
    for (std::uint64_t at = 0; at + 1 < bytes.size(); at += 2)
      units += static_cast<char16_t>(ByteView{bytes, *big_endian}.u16(at));
    return conv::utf_to_utf<char>(units);
  }
  try {
    return conv::utf_to_utf<char>(std::string(bytes), conv::stop);
  } catch (const conv::conversion_error&) {
    return from_windows_1252(bytes);
  }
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
