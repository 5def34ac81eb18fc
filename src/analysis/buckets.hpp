#pragma once

#include <span>

#include "model/code.hpp"
#include "model/gmon.hpp"

namespace fprofdoctor {

/// The code that the runtime counted into one bucket. gprof assumes slightly different edges.
Range counted_code(const Histogram& histogram, std::uint32_t index);

struct Share {
  std::size_t index;
  Range code;
  std::uint64_t samples;
};

/// Gives whole samples to the shares, in proportion to their code.
void apportion(std::vector<Share>& shares, std::uint64_t samples);

/// Divides a bucket's samples among the items that it touches, which are sorted by their `range`. Padding gets none.
template <class Item>
std::vector<Share> share_out(const std::vector<Item>& items, const Range& code, std::uint64_t samples) {
  std::vector<Share> shares;
  auto item = std::ranges::partition_point(items, [&](const Item& each) { return each.range.end <= code.start; });
  for (; item != items.end() && item->range.start < code.end; ++item) {
    if (item->range.overlap(code) == 0) continue;
    const Range common{std::max(code.start, item->range.start), std::min(code.end, item->range.end)};
    shares.push_back({static_cast<std::size_t>(item - items.begin()), common, 0});
  }
  apportion(shares, samples);
  return shares;
}

}  // namespace fprofdoctor
