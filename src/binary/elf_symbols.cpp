#include "binary/elf_symbols.hpp"

#include "base/bytes.hpp"

namespace fprofdoctor::binary {

namespace {

enum class ElfType : std::uint8_t { none = 0, function = 2, section = 3, file = 4, resolver = 10 };
enum class ElfBinding : std::uint8_t { local = 0, weak = 2 };

ElfType type_of(const ElfSymbol& entry) { return static_cast<ElfType>(entry.information & 0xfU); }

Symbol::Kind kind_of(ElfType type) {
  switch (type) {
    case ElfType::function: return Symbol::Kind::function;
    case ElfType::resolver: return Symbol::Kind::resolver;
    case ElfType::none: return Symbol::Kind::label;
    default: return Symbol::Kind::data;
  }
}

/// The image keeps its strings.
struct KeptTable {
  KeptTable(const ElfSymbolTable& table, Image& image)
      : entries{table.entries, image.big_endian},
        strings{image.keep(table.strings)},
        is_wide(image.pointer_size == 8) {}

  [[nodiscard]] std::size_t entry_size() const { return is_wide ? 24 : 16; }
  [[nodiscard]] std::size_t size() const { return entries.data.size() / entry_size(); }
  std::pair<ElfSymbol, std::string_view> operator[](std::size_t index) const {
    const std::uint64_t at = index * entry_size();
    return {is_wide ? ElfSymbol{entries.number(at + 8, 8), entries.number(at + 16, 8), entries.u8(at + 4),
                                entries.u16(at + 6)}
                    : ElfSymbol{entries.u32(at + 4), entries.u32(at + 8), entries.u8(at + 12), entries.u16(at + 14)},
            strings.text(entries.u32(at))};
  }

  ByteView entries;
  ByteView strings;
  bool is_wide;
};

}  // namespace

Symbol defined_elf_symbol(const ElfSymbol& entry, std::string_view name, const Image& image) {
  Symbol symbol{.name = name, .address = entry.value, .size = entry.size, .kind = kind_of(type_of(entry))};
  const auto binding = static_cast<ElfBinding>(entry.information >> 4U);
  if (binding == ElfBinding::local) symbol.binding = Symbol::Binding::local;
  if (binding == ElfBinding::weak) symbol.binding = Symbol::Binding::weak;
  symbol.in_code = entry.section < image.sections.size() && image.sections[entry.section].executable;
  // The lowest bit marks Thumb code.
  if (image.machine == Machine::arm && symbol.kind == Symbol::Kind::function) symbol.address &= ~Address{1};
  return symbol;
}

/// Names stay in place in the string table, since gprof's verdict on one depends on the string after it.
void add_elf_symbols(const ElfSymbolTable& table, Image& image) {
  const KeptTable kept(table, image);
  image.string_table = kept.strings.data;
  image.symbols.reserve(kept.size());
  std::uint32_t source = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const auto [entry, name] = kept[i];
    if (type_of(entry) == ElfType::file) source = image.list_file(name);
    if (type_of(entry) == ElfType::file || type_of(entry) == ElfType::section || entry.section == 0) continue;
    Symbol& symbol = image.symbols.emplace_back(defined_elf_symbol(entry, name, image));
    symbol.in_string_table = !name.empty();
    if (symbol.binding == Symbol::Binding::local) symbol.file = source;
  }
  image.has_symbol_table = !image.symbols.empty();
}

void add_dynamic_elf_names(const ElfSymbolTable& table, Image& image) {
  const KeptTable kept(table, image);
  if (!image.has_symbol_table) image.symbols.reserve(kept.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const auto [entry, name] = kept[i];
    if (name.empty()) continue;
    if (entry.section == 0) {
      image.imports.push_back({.name = std::string(name)});
    } else if (!image.has_symbol_table) {
      image.symbols.push_back(defined_elf_symbol(entry, name, image));
    }
  }
}

bool is_elf_library(const Image& image, std::uint64_t more_flags, bool has_interpreter) {
  constexpr std::uint64_t marks_a_program = 0x8000000;
  return image.movable && (more_flags & marks_a_program) == 0 && (!has_interpreter || !image.loader.own_name.empty());
}

}  // namespace fprofdoctor::binary
