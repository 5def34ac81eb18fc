#include "model/gmon.hpp"

#include <array>

namespace fprofdoctor {

std::uint64_t Gmon::samples() const {
  std::uint64_t total = 0;
  for (const Histogram& histogram : histograms) {
    for (const Bucket& bucket : histogram.filled) total += bucket.samples;
  }
  return total;
}

Range Gmon::range() const {
  if (histograms.empty()) return {};
  Range whole = histograms.front().range;
  for (const Histogram& histogram : histograms) {
    whole = {std::min(whole.start, histogram.range.start), std::max(whole.end, histogram.range.end)};
  }
  return whole;
}

std::string Gmon::description() const {
  constexpr std::array layouts{"GNU", "BSD", "MinGW", "Cygwin"};
  return fmt::format("{} layout, {}-bit{}", layouts.at(static_cast<std::size_t>(layout)), pointer_size * 8,
                     big_endian ? ", big-endian" : "");
}

std::uint64_t Profiles::samples() const {
  std::uint64_t total = 0;
  for (const ProfileFile& file : files) total += file.gmon.samples();
  return total;
}

std::uint64_t Profiles::arcs() const {
  std::uint64_t total = 0;
  for (const ProfileFile& file : files) total += file.gmon.arcs.size();
  return total;
}

const ProfileFile* Profiles::first_damaged() const {
  const auto found = std::ranges::find_if(files, [](const ProfileFile& file) { return file.gmon.damage.has_value(); });
  return found == files.end() ? nullptr : &*found;
}

}  // namespace fprofdoctor
