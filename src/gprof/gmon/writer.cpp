#include "gprof/gmon/writer.hpp"

#include "base/bytes.hpp"
#include "gprof/gmon/layout.hpp"

namespace fprofdoctor::gprof {

namespace {

void append_histogram(std::string& bytes, const Gmon& gmon, const Histogram& histogram) {
  const auto put = [&](std::uint64_t value, unsigned size) { append_number(bytes, value, size, gmon.big_endian); };
  std::vector<Bucket> left = histogram.filled;
  do {
    put(gmon_layout::histogram_tag, 1);
    put(histogram.range.start, gmon.pointer_size);
    put(histogram.range.end, gmon.pointer_size);
    put(histogram.bucket_count, 4);
    put(gmon.rate, 4);
    bytes.append("seconds").append(8, '\0').append("s");
    const std::size_t start = bytes.size();
    for (Bucket& bucket : left) {
      const std::uint32_t part = std::min(bucket.samples, gmon_layout::bucket_limit);
      bytes.resize(start + 2 * std::size_t{bucket.index});
      put(part, 2);
      bucket.samples -= part;
    }
    bytes.resize(start + 2 * std::size_t{histogram.bucket_count});
    std::erase_if(left, [](const Bucket& bucket) { return bucket.samples == 0; });
  } while (!left.empty());
}

}  // namespace

std::string write_gmon(const Gmon& gmon) {
  std::string bytes(gmon_layout::gnu_magic);
  const auto put = [&](std::uint64_t value, unsigned size) { append_number(bytes, value, size, gmon.big_endian); };
  put(gmon_layout::gnu_version, 4);
  bytes.resize(gmon_layout::gnu_header_size);
  for (const Histogram& histogram : gmon.histograms) append_histogram(bytes, gmon, histogram);
  for (const Arc& arc : gmon.arcs) {
    for (std::uint64_t left = arc.count; left > 0;) {
      const std::uint64_t part = std::min(left, gmon_layout::count_limit);
      put(gmon_layout::arc_tag, 1);
      put(arc.from, gmon.pointer_size);
      put(arc.self, gmon.pointer_size);
      put(part, 4);
      left -= part;
    }
  }
  return bytes;
}

}  // namespace fprofdoctor::gprof
