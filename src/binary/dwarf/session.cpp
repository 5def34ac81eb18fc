#include "binary/dwarf/session.hpp"

#include <array>
#include <span>

#include "base/bytes.hpp"
#include "binary/attribute.hpp"

namespace fprofdoctor::binary {

namespace {

/// With a handler in place, every call may pass null for its error and simply fail.
void discard_error(Dwarf_Error error, Dwarf_Ptr session) {
  dwarf_dealloc_error(static_cast<const DwarfSession*>(session)->handle(), error);
}

std::vector<Range> version5_ranges(Dwarf_Attribute attribute, Dwarf_Half form, Dwarf_Unsigned value) {
  Dwarf_Rnglists_Head head = nullptr;
  Dwarf_Unsigned count = 0;
  Dwarf_Unsigned offset = 0;
  std::vector<Range> ranges;
  if (dwarf_rnglists_get_rle_head(attribute, form, value, &head, &count, &offset, nullptr) != DW_DLV_OK) return ranges;
  for (Dwarf_Unsigned i = 0; i < count; ++i) {
    unsigned length = 0;
    unsigned kind = 0;
    Dwarf_Bool unavailable = 0;
    std::array<Dwarf_Unsigned, 4> field{};
    if (dwarf_get_rnglists_entry_fields_a(head, i, &length, &kind, field.data(), &field[1], &unavailable, &field[2],
                                          &field[3], nullptr) != DW_DLV_OK) {
      break;
    }
    const bool is_range = kind != DW_RLE_end_of_list && kind != DW_RLE_base_address && kind != DW_RLE_base_addressx;
    if (is_range && unavailable == 0) ranges.push_back({field[2], field[3]});
  }
  dwarf_dealloc_rnglists_head(head);
  return ranges;
}

}  // namespace

DwarfSession::DwarfSession(const Path& file, unsigned slice) {
  // Every handle is freed here, so libdwarf need not keep a table of them, which is as large as the file.
  dwarf_set_de_alloc_flag(0);
  Dwarf_Error error = nullptr;
  const std::string path = file.string();
  if (dwarf_init_path_a(path.c_str(), nullptr, 0, DW_GROUPNUMBER_ANY, slice, discard_error, this, &debug_, &error) ==
      DW_DLV_ERROR) {
    dwarf_dealloc_error(nullptr, error);
  }
}

DwarfSession::~DwarfSession() {
  if (debug_ != nullptr) dwarf_finish(debug_);
}

void DwarfSession::for_each_unit(const std::function<void(const UnitEntry& unit)>& visit) const {
  for (std::size_t index = 0; debug_ != nullptr; ++index) {
    // libdwarf writes through every one of these without a test for null.
    Dwarf_Die die = nullptr;
    std::array<Dwarf_Unsigned, 4> wide{};
    std::array<Dwarf_Half, 5> narrow{};
    Dwarf_Sig8 signature{};
    if (dwarf_next_cu_header_e(debug_, 1, &die, wide.data(), narrow.data(), &wide[1], &narrow[1], &narrow[2],
                               &narrow[3], &signature, &wide[2], &wide[3], &narrow[4], nullptr) != DW_DLV_OK) {
      return;
    }
    visit({index, Die(debug_, die), wide[1], ByteView{{signature.signature, sizeof signature.signature}}.number(0, 8)});
  }
}

Die Die::child() const {
  Dwarf_Die next = nullptr;
  return {debug_, dwarf_child(handle(), &next, nullptr) == DW_DLV_OK ? next : nullptr};
}

Die Die::sibling() const {
  Dwarf_Die next = nullptr;
  Die found(debug_, dwarf_siblingof_c(handle(), &next, nullptr) == DW_DLV_OK ? next : nullptr);
  // A damaged sibling pointer could lead in a circle.
  return found && found.offset() > offset() ? std::move(found) : Die(debug_, nullptr);
}

Dwarf_Half Die::tag() const {
  Dwarf_Half tag = 0;
  dwarf_tag(handle(), &tag, nullptr);
  return tag;
}

std::uint64_t Die::offset() const {
  Dwarf_Off offset = 0;
  dwarf_dieoffset(handle(), &offset, nullptr);
  return offset;
}

Dwarf_Half Die::version() const {
  Dwarf_Half version = 0;
  Dwarf_Half offset_size = 0;
  dwarf_get_version_of_die(handle(), &version, &offset_size);
  return version;
}

Die::Attribute Die::attribute(Dwarf_Half name) const {
  Dwarf_Attribute found = nullptr;
  return {dwarf_attr(handle(), name, &found, nullptr) == DW_DLV_OK ? found : nullptr, dwarf_dealloc_attribute};
}

bool Die::has(Dwarf_Half attribute) const {
  Dwarf_Bool present = 0;
  return dwarf_hasattr(handle(), attribute, &present, nullptr) == DW_DLV_OK && present != 0;
}

std::string Die::text(Dwarf_Half attribute) const {
  char* text = nullptr;
  return dwarf_die_text(handle(), attribute, &text, nullptr) == DW_DLV_OK && text != nullptr ? text : "";
}

std::optional<std::uint64_t> Die::number(Dwarf_Half attribute) const {
  const Attribute found = this->attribute(attribute);
  Dwarf_Unsigned value = 0;
  if (found && dwarf_formudata(found.get(), &value, nullptr) == DW_DLV_OK) return value;
  return std::nullopt;
}

std::optional<std::uint64_t> Die::reference(Dwarf_Half attribute) const {
  const Attribute found = this->attribute(attribute);
  Dwarf_Off offset = 0;
  if (found && dwarf_global_formref(found.get(), &offset, nullptr) == DW_DLV_OK) return offset;
  return std::nullopt;
}

Address Die::low_address() const {
  Dwarf_Addr low = 0;
  dwarf_lowpc(handle(), &low, nullptr);
  return low;
}

std::vector<Range> Die::range_list(const Attribute& attribute, Address unit_base) const {
  Dwarf_Half form = 0;
  dwarf_whatform(attribute.get(), &form, nullptr);
  Dwarf_Unsigned value = 0;
  const int status = form == DW_FORM_sec_offset ? dwarf_global_formref(attribute.get(), &value, nullptr)
                                                : dwarf_formudata(attribute.get(), &value, nullptr);
  if (status != DW_DLV_OK) return {};
  if (version() >= 5) return version5_ranges(attribute.get(), form, value);

  Dwarf_Ranges* entries = nullptr;
  Dwarf_Signed count = 0;
  Dwarf_Unsigned size = 0;
  Dwarf_Off offset = 0;
  if (dwarf_get_ranges_b(debug_, value, handle(), &offset, &entries, &count, &size, nullptr) != DW_DLV_OK) return {};
  std::vector<Range> ranges;
  for (const Dwarf_Ranges& entry : std::span(entries, static_cast<std::size_t>(count))) {
    if (entry.dwr_type == DW_RANGES_ADDRESS_SELECTION) unit_base = entry.dwr_addr2;
    if (entry.dwr_type == DW_RANGES_ENTRY) ranges.push_back({unit_base + entry.dwr_addr1, unit_base + entry.dwr_addr2});
  }
  dwarf_dealloc_ranges(debug_, entries, count);
  return ranges;
}

std::vector<Range> Die::ranges(const Image& image, Address unit_base) const {
  std::vector<Range> ranges;
  Dwarf_Addr high = 0;
  Dwarf_Half form = 0;
  Dwarf_Form_Class kind = DW_FORM_CLASS_UNKNOWN;
  if (const Attribute list = attribute(DW_AT_ranges)) {
    ranges = range_list(list, unit_base);
  } else if (dwarf_highpc_b(handle(), &high, &form, &kind, nullptr) == DW_DLV_OK) {
    const Address low = low_address();
    ranges.push_back({low, kind == DW_FORM_CLASS_CONSTANT ? low + high : high});
  }
  std::erase_if(ranges, [&](const Range& range) {
    return range.end <= range.start || image.code_section_at(range.start) == nullptr;
  });
  return ranges;
}

Strings Die::source_files() const {
  char** names = nullptr;
  Dwarf_Signed count = 0;
  Strings files(version() >= 5 ? 0 : 1);
  if (dwarf_srcfiles(handle(), &names, &count, nullptr) != DW_DLV_OK) return files;
  for (char* name : std::span(names, static_cast<std::size_t>(count))) {
    files.emplace_back(name);
    dwarf_dealloc(debug_, name, DW_DLA_STRING);
  }
  dwarf_dealloc(debug_, static_cast<void*>(names), DW_DLA_LIST);
  return files;
}

bool DwarfSession::may_contain(const UnitEntry& unit, Dwarf_Half wanted) const {
  for (Dwarf_Unsigned offset = unit.shapes_offset;;) {
    Dwarf_Abbrev shape = nullptr;
    Dwarf_Unsigned length = 0;
    Dwarf_Unsigned attributes = 0;
    if (dwarf_get_abbrev(debug_, offset, &shape, &length, &attributes, nullptr) != DW_DLV_OK) return true;
    Dwarf_Half tag = 0;
    dwarf_get_abbrev_tag(shape, &tag, nullptr);
    dwarf_dealloc(debug_, shape, DW_DLA_ABBREV);
    if (tag == wanted) return true;
    if (length <= 1) return false;
    offset += length;
  }
}

}  // namespace fprofdoctor::binary
