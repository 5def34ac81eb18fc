#pragma once

#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// An entry of either of ELF's tables of symbols.
struct ElfSymbol {
  Address value = 0;
  std::uint64_t size = 0;
  unsigned information = 0;
  unsigned section = 0;
};

struct ElfSymbolTable {
  std::string_view entries;
  std::string_view strings;
};

// The image has its header and its sections already.

Symbol defined_elf_symbol(const ElfSymbol& entry, std::string_view name, const Image& image);
/// From .symtab.
void add_elf_symbols(const ElfSymbolTable& table, Image& image);
/// From .dynsym: the names of the imports, and the symbols of a file that is stripped.
void add_dynamic_elf_names(const ElfSymbolTable& table, Image& image);
/// Once it has its own name. `more_flags` is DT_FLAGS_1.
bool is_elf_library(const Image& image, std::uint64_t more_flags, bool has_interpreter);

}  // namespace fprofdoctor::binary
