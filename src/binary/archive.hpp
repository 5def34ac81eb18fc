#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fprofdoctor::binary {

struct ArchiveMember {
  std::string_view name;
  std::uint64_t modified = 0;
  std::string_view bytes;
};

/// The members of a static library, in the GNU or the BSD layout, without its indexes. They point into `file`.
std::vector<ArchiveMember> read_archive(std::string_view file);

}  // namespace fprofdoctor::binary
