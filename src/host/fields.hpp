#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace fprofdoctor::host {

/// Takes them off a line of /proc. Those that it lacks are empty. This runs at every sample, so nothing is allocated.
template <std::size_t Count>
std::array<std::string_view, Count> take_fields(std::string_view& line) {
  std::array<std::string_view, Count> fields;
  for (std::string_view& field : fields) {
    field = {line.begin(), std::ranges::find(line, ' ')};
    line.remove_prefix(field.size());
    while (line.starts_with(' ')) line.remove_prefix(1);
  }
  return fields;
}

}  // namespace fprofdoctor::host
