#include "gprof/gmon/gmon.hpp"

#include <array>

namespace fprofdoctor::gprof {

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

std::uint64_t GmonFiles::samples() const {
  std::uint64_t total = 0;
  for (const GmonFile& file : files) total += file.gmon.samples();
  return total;
}

std::uint64_t GmonFiles::arcs() const {
  std::uint64_t total = 0;
  for (const GmonFile& file : files) total += file.gmon.arcs.size();
  return total;
}

const GmonFile* GmonFiles::first_damaged() const {
  const auto found = std::ranges::find_if(files, [](const GmonFile& file) { return file.gmon.damage.has_value(); });
  return found == files.end() ? nullptr : &*found;
}

}  // namespace fprofdoctor::gprof
