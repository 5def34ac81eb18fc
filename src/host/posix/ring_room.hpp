// How much a thread's perf event may take. The kernel takes long to clear a ring, and a user may lock only so much
// memory. A thread that gets none is left to the tracer, or not seen if there is no tracer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fprofdoctor::host {

struct RingRoom {
  std::size_t ring = 0;
  std::uint32_t copied_stack = 0;
};

inline constexpr RingRoom room_for_seven{256 << 10U, 32 << 10U};
inline constexpr RingRoom room_for_three{128 << 10U, 32 << 10U};
inline constexpr RingRoom room_for_three_short{32 << 10U, 8 << 10U};

inline RingRoom usual_room(std::size_t clocks, std::size_t cores) {
  return clocks < 4 * cores ? room_for_seven : room_for_three;
}

/// Without a tracer, half of the `lockable` bytes are kept for the short samples of many further threads.
inline RingRoom sparing_room(std::size_t clocks, std::size_t cores, std::size_t locked, std::size_t lockable) {
  // No second look can add to a sample, and OpenBLAS's kernels keep some 30 kB on the stack.
  constexpr std::uint32_t longer_stack = 40 << 10U;
  const RingRoom room{usual_room(clocks, cores).ring, longer_stack};
  return locked + room.ring <= lockable / 2 ? room : room_for_three_short;
}

}  // namespace fprofdoctor::host
