#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace fprofdoctor::inline base {

/// A bounds-checked view of bytes in one byte order. A read past the end gives zero.
struct ByteView {
  std::string_view data;
  bool big_endian = false;

  [[nodiscard]] bool has(std::uint64_t at, std::uint64_t size) const {
    return at <= data.size() && size <= data.size() - at;
  }

  /// Inlined, it is one load.
  [[nodiscard, gnu::always_inline]] std::uint64_t number(std::uint64_t at, unsigned size) const {
    if (!has(at, size)) return 0;
    std::uint64_t value = 0;
    if (!big_endian && std::endian::native == std::endian::little) {
      std::memcpy(&value, data.data() + at, std::min<std::size_t>(size, sizeof value));
      return value;
    }
    for (unsigned i = 0; i < size; ++i) {
      value = value << 8U | static_cast<std::uint8_t>(data[at + (big_endian ? i : size - 1 - i)]);
    }
    return value;
  }

  [[nodiscard]] std::uint32_t u8(std::uint64_t at) const { return static_cast<std::uint32_t>(number(at, 1)); }
  [[nodiscard]] std::uint32_t u16(std::uint64_t at) const { return static_cast<std::uint32_t>(number(at, 2)); }
  [[nodiscard]] std::uint32_t u32(std::uint64_t at) const { return static_cast<std::uint32_t>(number(at, 4)); }

  [[nodiscard]] std::string_view slice(std::uint64_t at, std::uint64_t size) const {
    return at <= data.size() ? data.substr(at, size) : std::string_view();
  }

  /// The text from `at` up to a null byte.
  [[nodiscard]] std::string_view text(std::uint64_t at) const {
    const std::string_view rest = slice(at, data.size());
    return rest.substr(0, rest.find('\0'));
  }
};

inline void append_number(std::string& bytes, std::uint64_t value, unsigned size, bool big_endian) {
  for (unsigned i = 0; i < size; ++i) bytes += static_cast<char>(value >> 8 * (big_endian ? size - 1 - i : i) & 0xffU);
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) { return (value + step - 1) / step * step; }

}  // namespace fprofdoctor::inline base
