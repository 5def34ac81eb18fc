#pragma once

#include <cstdint>

namespace fprofdoctor::profile {

/// Raised when an older reader would get a newer file wrong.
inline constexpr std::uint64_t recording_format = 1;

// The numbers of the fields. Those from 100 on are the doctor's own, and other readers skip them.
namespace in_profile {
enum : std::uint8_t {
  sample_type = 1,
  sample,
  mapping,
  location,
  function,
  text,
  period_type = 11,
  period,
  comment,
  default_sample_type,
  format = 100
};
}
namespace in_sample {
enum : std::uint8_t { locations = 1, values, label };
}
/// The types of a sample's values and its labels both have this shape.
namespace in_pair {
enum : std::uint8_t { first = 1, second };
}
namespace in_mapping {
enum : std::uint8_t { id = 1, file = 5, has_functions = 7, has_files, has_lines, has_inlined };
}
namespace in_location {
enum : std::uint8_t { id = 1, mapping, line = 4 };
}
namespace in_line {
enum : std::uint8_t { function = 1, number, text = 100 };
}
namespace in_function {
enum : std::uint8_t {
  id = 1,
  name,
  symbol,
  file,
  own_number = 100,
  source_name,
  part,
  written_as,
  also_named,
  users,
  is_hook,
  is_region,
  runtime
};
}
namespace in_values {
enum : std::uint8_t { ticks, calls, nanoseconds, count };
}

}  // namespace fprofdoctor::profile
