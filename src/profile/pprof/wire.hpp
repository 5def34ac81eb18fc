// The two kinds of protobuf field that a pprof file has. Google's library would bring Abseil and a code generator, and
// neither it nor a lighter one is packaged for both conda-forge and MinGW.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace fprofdoctor::profile {

inline void append_varint(std::string& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  bytes += static_cast<char>(number);
}

struct MessageWriter {
  std::string bytes;

  MessageWriter& number(std::uint64_t field, std::uint64_t value) {
    if (value == 0) return *this;
    append_varint(bytes, field << 3U);
    append_varint(bytes, value);
    return *this;
  }
  MessageWriter& part(std::uint64_t field, std::string_view content) {
    append_varint(bytes, field << 3U | 2U);
    append_varint(bytes, content.size());
    bytes += content;
    return *this;
  }
  MessageWriter& numbers(std::uint64_t field, const std::vector<std::uint64_t>& values) {
    std::string packed;
    for (const std::uint64_t value : values) append_varint(packed, value);
    return part(field, packed);
  }
};

/// Takes it off the front. Throws std::invalid_argument, as do the others.
inline std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  throw std::invalid_argument("a number has no end");
}

struct MessageReader {
  std::string_view bytes;

  /// Calls `visit(number, content)` each time that the field stands in the message.
  void for_each(std::uint64_t wanted, const auto& visit) const {
    for (std::string_view rest = bytes; !rest.empty();) {
      const std::uint64_t tag = take_varint(rest);
      const std::uint64_t value = take_varint(rest);
      const std::uint64_t size = tag % 8 == 2 ? value : 0;
      if ((tag % 8 != 0 && tag % 8 != 2) || size > rest.size()) throw std::invalid_argument("a field has no end");
      if (tag >> 3U == wanted) visit(value, rest.substr(0, size));
      rest.remove_prefix(size);
    }
  }
  [[nodiscard]] std::uint64_t number(std::uint64_t field) const {
    std::uint64_t last = 0;
    for_each(field, [&](std::uint64_t value, std::string_view /*content*/) { last = value; });
    return last;
  }
  [[nodiscard]] std::vector<MessageReader> parts(std::uint64_t field) const {
    std::vector<MessageReader> all;
    for_each(field, [&](std::uint64_t /*size*/, std::string_view content) { all.push_back({content}); });
    return all;
  }
  [[nodiscard]] std::vector<std::uint64_t> numbers(std::uint64_t field) const {
    std::vector<std::uint64_t> all;
    for (MessageReader& packed : parts(field)) {
      while (!packed.bytes.empty()) all.push_back(take_varint(packed.bytes));
    }
    return all;
  }
};

}  // namespace fprofdoctor::profile
