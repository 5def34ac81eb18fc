// What other profilers print about the probe.
#pragma once

#include <cstdint>
#include <string_view>

namespace fprofdoctor::toolchain {

/// The total, and the part of the routines whose name holds `routine`.
struct ProfilerAnswer {
  double total = 0;
  double routine = 0;
  std::uint64_t calls = 0;
};

/// `perf report --stdio -n --sort symbol`, in samples.
ProfilerAnswer read_perf_report(std::string_view text, std::string_view routine);
/// `gprofng display text -functions`, in seconds.
ProfilerAnswer read_gprofng_report(std::string_view text, std::string_view routine);
/// A callgrind file with names written out; calls only.
ProfilerAnswer read_callgrind_file(std::string_view text, std::string_view routine);
/// A file from `gcov -b`; calls only.
ProfilerAnswer read_gcov_file(std::string_view text, std::string_view routine);

}  // namespace fprofdoctor::toolchain
