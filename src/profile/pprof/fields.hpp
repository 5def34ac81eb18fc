#pragma once

#include <array>
#include <cstdint>

#include "profile/turn.hpp"

namespace fprofdoctor::profile {

/// Raised when an older reader would get a newer file wrong.
inline constexpr std::uint64_t recording_format = 1;

using TurnNumbers = std::array<std::uint64_t, sizeof(Turn) / sizeof(std::uint64_t)>;

// The numbers of the fields. Those from 100 on are the doctor's own, and other readers skip them.
namespace in_profile {
enum : std::uint8_t {
  sample_type = 1,
  sample = 2,
  mapping = 3,
  location = 4,
  function = 5,
  text = 6,
  started = 9,
  duration = 10,
  period_type = 11,
  period = 12,
  comment = 13,
  default_sample_type = 14,
  format = 100,
  is_from_gmon = 101,
  run = 102,
  loop = 103,
  power = 104,
  listed_line = 105
};
}
namespace in_run {
enum : std::uint8_t {
  command = 1,
  settings,
  sampler,
  failure,
  is_unfinished,
  replaced_modules,
  changed_sources,
  ranks,
  missing_ranks,
  unreadable,
  remote_starters,
  processor,
  vector_bytes,
  absent_sources,
  faulted_bytes,
  peak_bytes
};
}
namespace in_sample {
enum : std::uint8_t {
  locations = 1,
  values = 2,
  label = 3,
  began = 100,
  ended = 101,
  awaited = 102,
  // Only in a thread's first sample.
  queued = 103,
  cores = 104
};
}
namespace in_loop {
enum : std::uint8_t { locations = 1, turn = 2 };
}
namespace in_listed_line {
enum : std::uint8_t { file = 1, number = 2, text = 3 };
}
/// The types of a sample's values and its labels both have this shape.
namespace in_pair {
enum : std::uint8_t { first = 1, second = 2 };
}
namespace in_mapping {
enum : std::uint8_t {
  id = 1,
  file = 5,
  build_id = 6,
  has_functions = 7,
  has_files = 8,
  has_lines = 9,
  has_inlined = 10,
  compiler = 100,
  path = 101
};
}
namespace in_location {
enum : std::uint8_t { id = 1, mapping = 2, address = 3, line = 4 };
}
namespace in_line {
enum : std::uint8_t { function = 1, number = 2, text = 100 };
}
namespace in_function {
enum : std::uint8_t {
  id = 1,
  name = 2,
  symbol = 3,
  file = 4,
  own_number = 100,
  source_name = 101,
  part = 102,
  written_as = 103,
  also_named = 104,
  users = 105,
  is_hook = 106,
  is_region = 107,
  runtime = 108,
  unit = 109,
  compiler = 110
};
}
namespace in_values {
enum : std::uint8_t { ticks, calls, nanoseconds, in_kernel, blocked, count };
}

}  // namespace fprofdoctor::profile
