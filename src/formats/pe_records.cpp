#include "formats/pe_records.hpp"

namespace fprofdoctor {

namespace {

constexpr std::uint64_t coff_record_size = 18;

void describe_pe_header(Binary& binary, const PeHeader& header) {
  binary.format = Format::pe;
  binary.machine_name = fmt::format("machine {:#x}", header.machine);
  for (const auto& [code, machine, name] : {std::tuple{0x14cU, Machine::x86, "x86"},
                                            {0x8664U, Machine::x86_64, "x86-64"},
                                            {0xaa64U, Machine::aarch64, "AArch64"}}) {
    if (code != header.machine) continue;
    binary.machine = machine;
    binary.machine_name = name;
  }
  binary.pointer_size = header.wide ? 8 : 4;
  binary.is_library = (header.characteristics & 0x2000U) != 0;
  binary.movable = (header.characteristics & 0x1U) == 0 && header.relocations_size > 0;
  binary.dynamic_base = (header.dll_characteristics & 0x40U) != 0;
  binary.base = header.base;
  binary.entry = header.base + header.entry;
}

void add_pe_section(Binary& binary, const PeSection& section) {
  std::string name(ByteView{section.short_name}.text(0));
  if (name.starts_with('/') && is_digits(name.substr(1)))
    name = ByteView{binary.string_table}.text(std::stoul(name.substr(1)));
  const bool executable = (section.characteristics & 0x20000020U) != 0;
  const std::string_view bytes = section.bytes.substr(0, section.size);
  const Address start = binary.base + section.address;
  binary.sections.push_back({name, {start, start + section.size}, executable, executable ? binary.keep(bytes) : ""});
  if (executable) binary.segment_ends.push_back(start + section.size);
  binary.note_section(name, bytes);

  const ByteView table{name == ".pdata" && binary.machine == Machine::x86_64 ? bytes : ""};
  for (std::uint64_t at = 0; table.has(at, 12); at += 12) {
    const Range range{binary.base + table.u32(at), binary.base + table.u32(at + 4)};
    if (range.end > range.start) binary.unwind_ranges.push_back(range);
  }
}

/// A name is either in its record or, after four zero bytes, an offset into the string table.
std::string_view coff_name(const Binary& binary, const ByteView& field) {
  return field.u32(0) == 0 ? ByteView{binary.string_table}.text(field.u32(4)) : field.text(0);
}

void add_pe_symbols(Binary& binary, const ByteView& records) {
  enum StorageClass : std::uint8_t { external = 2, local = 3, label = 6, source_file = 103 };
  std::string_view source;
  for (std::uint64_t at = 0, extra = 0; records.has(at, coff_record_size); at += coff_record_size + extra) {
    const std::uint32_t storage = records.u8(at + 16);
    const std::uint32_t section = records.u16(at + 12);
    extra = coff_record_size * records.u8(at + 17);
    if (storage == source_file) source = coff_name(binary, {records.slice(at + coff_record_size, extra)});
    if (section == 0 || section > binary.sections.size()) continue;
    if (storage != external && storage != local && storage != label) continue;

    const Section& home = binary.sections[section - 1];
    Symbol symbol{.name = coff_name(binary, {records.slice(at, 8)}),
                  .address = home.range.start + records.u32(at + 8),
                  .binding = storage == external ? Symbol::Binding::global : Symbol::Binding::local,
                  .kind = home.executable ? Symbol::Kind::label : Symbol::Kind::data,
                  .in_code = home.executable};
    symbol.in_string_table = records.u32(at) == 0 && !symbol.name.empty();
    if ((records.u16(at + 14) & 0x30U) == 0x20) symbol.kind = Symbol::Kind::function;
    // The linker lists functions under their file, and the other global symbols after the last file.
    if (symbol.kind == Symbol::Kind::function || storage != external) symbol.file = source;
    binary.symbols.push_back(symbol);
  }
  binary.has_symbol_table = !binary.symbols.empty();
}

}  // namespace

void describe_pe(Binary& binary, std::string_view file, const PeHeader& header,
                 const std::vector<PeSection>& sections) {
  describe_pe_header(binary, header);
  const ByteView bytes{header.symbols_offset == 0 ? "" : file};
  const std::uint64_t records_size = coff_record_size * header.symbol_count;
  const std::uint64_t strings = header.symbols_offset + records_size;
  binary.string_table = binary.keep(bytes.slice(strings, bytes.u32(strings)));
  for (const PeSection& section : sections) add_pe_section(binary, section);
  add_pe_symbols(binary, {binary.keep(bytes.slice(header.symbols_offset, records_size))});
}

bool is_coff_object(std::string_view start) {
  const ByteView bytes{start};
  return (bytes.u16(0) == 0x8664 || bytes.u16(0) == 0x14c) && start.size() >= 60 && bytes.u16(16) == 0;
}

std::optional<LinkInput> read_coff_object(std::string_view file) {
  if (!is_coff_object(file)) return std::nullopt;
  const ByteView bytes{file};
  const ByteView records{bytes.slice(bytes.u32(8), coff_record_size * bytes.u32(12))};
  const Binary names{.format = Format::pe,
                     .machine = bytes.u16(0) == 0x14c ? Machine::x86 : Machine::x86_64,
                     .string_table = bytes.slice(bytes.u32(8) + records.data.size(), file.size())};
  LinkInput object;
  for (std::uint64_t at = 0; records.has(at, coff_record_size); at += coff_record_size * (1 + records.u8(at + 17))) {
    const std::string_view name = coff_name(names, {records.slice(at, 8)}).substr(0, 1024);
    const bool defined = records.u16(at + 12) != 0;
    object.has_lines = object.has_lines || name == ".debug_line";
    object.optimised_at_link = object.optimised_at_link || name.starts_with(".gnu.lto_");
    object.has_code = object.has_code || (defined && records.u16(at + 14) == 0x20);
    if (records.u8(at + 16) == 2)
      (defined ? object.defined : object.undefined).emplace_back(names.without_prefix(name));
  }
  return object;
}

}  // namespace fprofdoctor
