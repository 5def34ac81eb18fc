#pragma once

#include <fmt/format.h>
#include <algorithm>
#include <cstdint>
#include <string>

namespace fprofdoctor::inline base {

using Address = std::uint64_t;

struct Range {
  Address start = 0;
  Address end = 0;

  [[nodiscard]] bool holds(Address address) const { return address >= start && address < end; }
  [[nodiscard]] std::uint64_t size() const { return end - start; }
  [[nodiscard]] std::uint64_t overlap(const Range& other) const {
    const Address low = std::max(start, other.start);
    const Address high = std::min(end, other.end);
    return high > low ? high - low : 0;
  }
  bool operator==(const Range&) const = default;
};

inline std::string range_text(const Range& range) { return fmt::format("{:#011x}..{:#011x}", range.start, range.end); }

}  // namespace fprofdoctor::inline base
