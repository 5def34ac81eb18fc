#include <map>
#include <span>

#include "binary/debug_info.hpp"
#include "binary/dwarf/dwarf.hpp"
#include "binary/dwarf/session.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

namespace {

/// Each row runs to the next one's address. `file_of` turns the unit's file numbers into the table's.
void add_rows(std::span<Dwarf_Line> lines, const std::vector<std::uint32_t>& file_of, const Image& image,
              LineTable& table) {
  std::optional<LineTable::Row> open;
  bool starts_sequence = true;
  bool discarded = false;
  for (Dwarf_Line line : lines) {
    Dwarf_Addr address = 0;
    Dwarf_Unsigned number = 0;
    Dwarf_Unsigned file = 0;
    Dwarf_Bool ends_sequence = 0;
    dwarf_lineaddr(line, &address, nullptr);
    dwarf_lineno(line, &number, nullptr);
    dwarf_line_srcfileno(line, &file, nullptr);
    dwarf_lineendsequence(line, &ends_sequence, nullptr);
    if (starts_sequence) discarded = image.code_section_at(address) == nullptr;
    starts_sequence = ends_sequence != 0;

    if (open && address > open->range.start) {
      open->range.end = address;
      table.rows.push_back(*open);
    }
    open.reset();
    if (!starts_sequence && !discarded && file < file_of.size()) {
      open = LineTable::Row{{address, address}, file_of[file], static_cast<std::uint32_t>(number)};
    }
  }
}

}  // namespace

LineTable read_lines(const DebugInfo& info, const Image& image) {
  LineTable table;
  std::map<std::string, std::uint32_t> index_of;
  DwarfSession(info.file).for_each_unit([&](const UnitEntry& unit) {
    std::vector<std::uint32_t> file_of;
    for (const std::string& file : unit.die.source_files()) {
      const auto [entry, is_new] = index_of.emplace(file, static_cast<std::uint32_t>(table.files.size()));
      if (is_new) table.files.push_back(file);
      file_of.push_back(entry->second);
    }
    Dwarf_Unsigned version = 0;
    Dwarf_Small tables = 0;
    Dwarf_Line_Context context = nullptr;
    if (dwarf_srclines_b(unit.die.handle(), &version, &tables, &context, nullptr) != DW_DLV_OK) return;
    Dwarf_Line* lines = nullptr;
    Dwarf_Signed count = 0;
    if (dwarf_srclines_from_linecontext(context, &lines, &count, nullptr) == DW_DLV_OK) {
      add_rows({lines, static_cast<std::size_t>(count)}, file_of, image, table);
    }
    dwarf_srclines_dealloc_b(context);
  });
  std::ranges::stable_sort(table.rows, {}, [](const LineTable::Row& row) { return row.range.start; });
  return table;
}

}  // namespace fprofdoctor::binary
