#include "record/address_space.hpp"

#include <algorithm>
#include <utility>

namespace fprofdoctor::record {

namespace {

constexpr std::size_t page_size = 4096;

}  // namespace

bool AddressSpace::reload(int thread) {
  using enum Trace::CodeFile::Area;
  const std::string program_name = host::proc_link(thread, "exe").string();
  std::vector<Area> areas;
  for (const host::Mapping& mapping : host::code_mappings(thread)) {
    Trace::CodeFile file;
    if (mapping.file == program_name) {
      file = {program};
    } else if (mapping.file == "[vdso]") {
      file = {kernel_helper, mapping.file};
    } else if (mapping.file.starts_with('/')) {
      file = {library, mapping.file, host::read_memory(thread, mapping.base, page_size)};
    }
    areas.push_back({mapping, files_.number_of(file), file.area == program});
  }
  return std::exchange(areas_, areas) != areas;
}

bool AddressSpace::still_holds(const Area& area, int thread) const {
  const std::string& page = files_[area.file].first_page;
  return page.empty() || host::read_memory(thread, area.mapping.base, page_size) == page;
}

const AddressSpace::Area* AddressSpace::area_at(std::uint64_t address) const {
  const auto found =
      std::ranges::partition_point(areas_, [&](const Area& area) { return area.mapping.end <= address; });
  return found != areas_.end() && found->mapping.start <= address ? &*found : nullptr;
}

Trace::Frame AddressSpace::frame_at(std::uint64_t address) {
  const Area* area = area_at(address);
  if (area == nullptr || files_[area->file].area == Trace::CodeFile::Area::elsewhere) return {files_.number_of({})};
  return {area->file, address - area->mapping.base};
}

}  // namespace fprofdoctor::record
