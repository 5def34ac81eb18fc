#include "host/posix/ring_room.hpp"

#include "support.hpp"

namespace fprofdoctor::testing {

TEST_CASE("the least locked memory serves six threads on each core") {
  for (const std::size_t cores : {1U, 2U, 128U}) {
    const std::size_t lockable = (516 * cores + 64) << 10U;
    std::size_t locked = 0;
    CHECK(host::sparing_room(0, cores, 0, lockable).copied_stack > host::room_for_seven.copied_stack);
    for (std::size_t clocks = 0; clocks < 6 * cores; ++clocks)
      locked += host::sparing_room(clocks, cores, locked, lockable).ring + (12U << 10U);
    CHECK(locked <= lockable);
  }
}

}  // namespace fprofdoctor::testing
