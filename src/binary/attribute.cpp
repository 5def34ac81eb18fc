#include "binary/attribute.hpp"

#include <algorithm>

#include "binary/code.hpp"
#include "binary/inlining.hpp"

namespace fprofdoctor::binary {

namespace {

enum class Gaps : std::uint8_t { are_padding, are_code };

void apportion(std::span<Place> pieces, std::uint64_t samples) {
  std::uint64_t bytes_left = 0;
  for (const Place& piece : pieces) bytes_left += piece.code.size();
  for (Place& piece : pieces) {
    piece.samples = (samples * piece.code.size() + bytes_left / 2) / bytes_left;
    samples -= piece.samples;
    bytes_left -= piece.code.size();
  }
}

/// Cuts each place at the edges of the items, which are sorted by their `range`. One that touches no item stays whole.
template <class Item, class Mark>
void divide(std::vector<Place>& places, const std::vector<Item>& items, Gaps gaps, const Mark& mark) {
  std::vector<Place> pieces;
  for (const Place& whole : places) {
    const std::size_t first = pieces.size();
    Address reached = whole.code.start;
    const auto add_piece = [&](const Range& code) {
      pieces.emplace_back(whole).code = code;
      reached = code.end;
    };
    auto item =
        std::ranges::partition_point(items, [&](const Item& each) { return each.range.end <= whole.code.start; });
    for (; item != items.end() && item->range.start < whole.code.end; ++item) {
      if (item->range.overlap(whole.code) == 0) continue;
      if (gaps == Gaps::are_code && item->range.start > reached) add_piece({reached, item->range.start});
      add_piece({std::max(whole.code.start, item->range.start), std::min(whole.code.end, item->range.end)});
      mark(pieces.back(), *item);
    }
    if (pieces.size() == first) {
      pieces.push_back(whole);
      continue;
    }
    if (gaps == Gaps::are_code && reached < whole.code.end) add_piece({reached, whole.code.end});
    apportion(std::span(pieces).subspan(first), whole.samples);
  }
  std::erase_if(pieces, [](const Place& piece) { return piece.samples == 0; });
  places = std::move(pieces);
}

}  // namespace

std::vector<Place> attribute(const Module& module, const Range& code, std::uint64_t samples, Grain grain) {
  std::vector<Place> places{{code, samples}};
  const std::vector<Routine>& routines = module.code().routines;
  divide(places, routines, Gaps::are_padding,
         [&](Place& place, const Routine& routine) { place.routine = &routine - routines.data(); });
  if (places.empty() || !places[0].routine) return places;
  if (grain == Grain::lines)
    divide(places, module.lines().rows, Gaps::are_padding,
           [](Place& place, const LineTable::Row& row) { place.line = &row; });
  divide(places, module.inlined_code(), Gaps::are_code,
         [](Place& place, const InlinedStretch& copy) { place.inlined = copy.scope; });
  return places;
}

}  // namespace fprofdoctor::binary
