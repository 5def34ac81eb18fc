#pragma once

#include <cstdint>

namespace fprofdoctor {

/// What processes have asked of the system's memory. Both are 0 where that is not known.
struct Paging {
  std::uint64_t faulted_bytes = 0;  ///< One small page for each page fault.
  std::uint64_t peak_bytes = 0;     ///< The most that each held at once.

  Paging& operator+=(const Paging& more) {
    faulted_bytes += more.faulted_bytes;
    peak_bytes += more.peak_bytes;
    return *this;
  }
};

}  // namespace fprofdoctor
