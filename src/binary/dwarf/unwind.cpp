#include <span>

#include "binary/dwarf/dwarf.hpp"
#include "binary/dwarf/session.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

std::vector<Range> read_unwind_ranges(const Image& image) {
  if (!image.unwind_ranges.empty()) return image.unwind_ranges;
  const DwarfSession session(image.path);
  Dwarf_Cie* commons = nullptr;
  Dwarf_Fde* frames = nullptr;
  Dwarf_Signed common_count = 0;
  Dwarf_Signed frame_count = 0;
  if (session.handle() == nullptr ||
      dwarf_get_fde_list_eh(session.handle(), &commons, &common_count, &frames, &frame_count, nullptr) != DW_DLV_OK) {
    return {};
  }
  std::vector<Range> ranges;
  for (Dwarf_Fde frame : std::span(frames, static_cast<std::size_t>(frame_count))) {
    Dwarf_Addr start = 0;
    Dwarf_Unsigned size = 0;
    if (dwarf_get_fde_range(frame, &start, &size, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) == DW_DLV_OK) {
      ranges.push_back({start, start + size});
    }
  }
  dwarf_dealloc_fde_cie_list(session.handle(), commons, common_count, frames, frame_count);
  return ranges;
}

}  // namespace fprofdoctor::binary
