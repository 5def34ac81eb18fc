#include "gprof/gmon/buckets.hpp"

namespace fprofdoctor::gprof {

Range counted_code(const Histogram& histogram, std::uint32_t index) {
  // The runtimes take (address - start) / 2 * scale / 65536, with a scale that they truncate from a float.
  constexpr std::uint64_t one_to_one = 65536;
  const std::uint64_t table_size = std::uint64_t{2} * histogram.bucket_count;
  std::uint64_t scale = one_to_one;
  if (table_size < histogram.range.size()) {
    const float ratio = static_cast<float>(table_size) / static_cast<float>(histogram.range.size());
    scale = std::max<std::uint64_t>(1, static_cast<std::uint64_t>(ratio * static_cast<float>(one_to_one)));
  }
  const auto edge = [&](std::uint64_t bucket) {
    return histogram.range.start + 2 * ((bucket * one_to_one + scale - 1) / scale);
  };
  return {edge(index), edge(std::uint64_t{index} + 1)};
}

}  // namespace fprofdoctor::gprof
