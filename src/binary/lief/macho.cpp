#include <LIEF/MachO.hpp>

#include "binary/image.hpp"
#include "binary/lief/readers.hpp"
#include "binary/link_inputs.hpp"

namespace fprofdoctor::binary {

namespace {

namespace macho = LIEF::MachO;

constexpr unsigned debugger_entry = 0xe0;
constexpr unsigned in_section = 0x0e;
constexpr unsigned external = 0x01;

bool holds_code(const macho::Section& section) { return (section.raw_flags() & 0x80000400U) != 0; }

/// The linker leaves the debug information in the objects, and notes where they were.
std::vector<DebugMapEntry> debug_map_of(const macho::Binary& slice) {
  enum Stab : std::uint8_t { function = 0x24, source_file = 0x64, object_file = 0x66 };
  std::vector<DebugMapEntry> entries;
  std::string source;
  for (const macho::Symbol& symbol : slice.symbols()) {
    // Apple's linker gives the folder and the name in two entries.
    if (symbol.raw_type() == source_file)
      source = (source.ends_with('/') && !symbol.name().starts_with('/') ? source : "") + symbol.name();
    // lld puts the build's folder before a path that is already absolute.
    if (const std::size_t join = source.find("//"); join != std::string::npos) source.erase(0, join + 1);
    if (symbol.raw_type() == object_file) entries.push_back({source, symbol.name(), symbol.value()});
    if (symbol.raw_type() != function || entries.empty()) continue;
    // A function's start is followed by a nameless entry with its size.
    std::vector<Range>& code = entries.back().code;
    if (!symbol.name().empty()) code.push_back({symbol.value(), symbol.value()});
    if (symbol.name().empty() && !code.empty()) code.back().end += symbol.value();
  }
  return entries;
}

Slice describe_slice(const macho::Binary& slice) {
  Slice result{lower(macho::to_string(slice.header().cpu_type())), "", debug_map_of(slice)};
  if (const macho::UUIDCommand* uuid = slice.uuid()) {
    for (const std::uint8_t byte : uuid->uuid()) result.uuid += fmt::format("{:02X}", byte);
  }
  return result;
}

void read_macho_symbols(const macho::Binary& slice, Image& image) {
  for (const macho::Symbol& entry : slice.symbols()) {
    const unsigned type = entry.raw_type();
    if ((type & debugger_entry) != 0 || entry.name().empty()) continue;
    if ((type & in_section) == 0) image.imports.push_back({.name = std::string(image.without_prefix(entry.name()))});
    const std::size_t section = entry.numberof_sections();
    if ((type & in_section) != in_section || section == 0 || section > image.sections.size()) continue;
    const bool in_code = image.sections[section - 1].executable;
    image.symbols.push_back({.name = image.keep(entry.name()),
                             .address = entry.value(),
                             .binding = (type & external) != 0 ? Symbol::Binding::global : Symbol::Binding::local,
                             .kind = in_code ? Symbol::Kind::function : Symbol::Kind::data,
                             .in_code = in_code});
    if (image.is_library && (type & external) != 0) image.exports.emplace_back(image.without_prefix(entry.name()));
    image.has_symbol_table = image.has_symbol_table || entry.name() != "__mh_execute_header";
  }
}

macho::ParserConfig only_the_tables() {
  macho::ParserConfig wanted = macho::ParserConfig::quick();
  wanted.parse_overlay = false;
  return wanted;
}

}  // namespace

bool read_macho_with_lief(Image& image) {
  const std::unique_ptr<macho::FatBinary> file = macho::Parser::parse(image.path.string(), only_the_tables());
  if (!file || file->empty()) return false;
  Strings machines;
  for (const macho::Binary& slice : *file)
    machines.push_back(image.debug.slices.emplace_back(describe_slice(slice)).machine);

  const macho::Binary& first = *file->at(0);
  image.format = Format::macho;
  image.machine_name = join(machines, " and ");
  image.pointer_size = first.header().is_32bit() ? 4 : 8;
  image.is_library = first.header().file_type() == macho::Header::FILE_TYPE::DYLIB;
  image.debug.build_id = image.debug.slices[0].uuid;
  for (const macho::DylibCommand& library : first.libraries()) image.libraries.emplace_back(base_name(library.name()));
  for (const macho::Section& section : first.sections()) {
    image.sections.push_back(
        {section.name(), {section.address(), section.address() + section.size()}, holds_code(section)});
  }
  read_macho_symbols(first, image);
  return true;
}

std::optional<LinkInput> read_macho_object_with_lief(std::string_view bytes) {
  const std::unique_ptr<macho::FatBinary> file =
      macho::Parser::parse(std::vector<std::uint8_t>(bytes.begin(), bytes.end()), only_the_tables());
  if (!file || file->empty()) return std::nullopt;
  LinkInput object;
  for (const macho::Section& section : file->at(0)->sections()) {
    object.has_code = object.has_code || (holds_code(section) && section.size() > 0);
    object.has_lines = object.has_lines || section.name() == "__debug_line";
  }
  for (const macho::Symbol& symbol : file->at(0)->symbols()) {
    if ((symbol.raw_type() & (debugger_entry | external)) != external || !symbol.name().starts_with('_')) continue;
    ((symbol.raw_type() & in_section) == 0 ? object.undefined : object.defined).push_back(symbol.name().substr(1));
  }
  return object;
}

}  // namespace fprofdoctor::binary
