#include <LIEF/ELF.hpp>
#include <unordered_map>

#include "base/bytes.hpp"
#include "base/triple.hpp"
#include "binary/elf_symbols.hpp"
#include "binary/image.hpp"
#include "binary/lief/readers.hpp"
#include "binary/link_inputs.hpp"

namespace fprofdoctor::binary {

namespace {

namespace elf = LIEF::ELF;

void read_elf_header(const elf::Binary& file, Image& image) {
  const elf::Header& header = file.header();
  image.pointer_size = header.identity_class() == elf::Header::CLASS::ELF32 ? 4 : 8;
  image.big_endian = header.identity_data() == elf::Header::ELF_DATA::MSB;
  image.movable = header.file_type() == elf::Header::FILE_TYPE::DYN;
  image.entry = header.entrypoint();
  image.base = file.imagebase();
  image.loader.interpreter = file.interpreter();

  static const std::map<elf::ARCH, std::pair<Machine, const char*>> machines{
      {elf::ARCH::I386, {Machine::x86, "x86"}},
      {elf::ARCH::X86_64, {Machine::x86_64, "x86-64"}},
      {elf::ARCH::ARM, {Machine::arm, "ARM"}},
      {elf::ARCH::AARCH64, {Machine::aarch64, "AArch64"}},
      {elf::ARCH::S390, {Machine::s390x, "s390x"}}};
  const auto known = machines.find(header.machine_type());
  image.machine = known == machines.end() ? Machine::other : known->second.first;
  image.machine_name = known == machines.end() ? elf::to_string(header.machine_type()) : known->second.second;
}

void read_elf_dynamic(const elf::Binary& file, Image& image) {
  using Tag = elf::DynamicEntry::TAG;
  std::uint64_t more_flags = 0;
  for (const elf::DynamicEntry& entry : file.dynamic_entries()) {
    if (const auto* library = entry.cast<elf::DynamicEntryLibrary>()) image.libraries.push_back(library->name());
    if (const auto* name = entry.cast<elf::DynamicSharedObject>()) image.loader.own_name = name->name();
    if (const auto* path = entry.cast<elf::DynamicEntryRunPath>()) image.loader.run_path = path->runpath();
    if (const auto* path = entry.cast<elf::DynamicEntryRpath>()) image.loader.old_run_path = path->rpath();
    if (entry.tag() == Tag::PLTGOT) image.offset_table = entry.value();
    if (entry.tag() == Tag::FLAGS_1) more_flags = entry.value();
  }
  // A separate debug file keeps the header for the interpreter, and not its name.
  image.is_library = is_elf_library(image, more_flags, file.has(elf::Segment::TYPE::INTERP));
  for (const elf::Segment& segment : file.segments()) {
    if (segment.is_load() && !segment.has(elf::Segment::FLAGS::W)) {
      image.segment_ends.push_back(segment.virtual_address() + segment.virtual_size());
    }
  }
}

void read_elf_sections(const elf::Binary& file, Image& image) {
  for (const elf::Section& section : file.sections()) {
    const bool present = section.type() != elf::Section::TYPE::NOBITS;
    const std::string_view bytes = present ? as_text(section.content()) : "";
    const bool executable = section.has(elf::Section::FLAGS::EXECINSTR);
    const Address start = section.virtual_address();
    const std::string name = section.name();
    image.sections.push_back({name, {start, start + section.size()}, executable, executable ? image.keep(bytes) : ""});
    image.note_section(name, bytes);
  }
}

/// LIEF's own object for each symbol would take a third of the time and the memory of a large program's check.
void read_elf_symbols(const elf::Binary& file, Image& image) {
  const elf::Section* table = file.get(elf::Section::TYPE::SYMTAB);
  if (table == nullptr || table->link() >= file.sections().size()) return;
  add_elf_symbols({as_text(table->content()), as_text(file.sections()[table->link()].content())}, image);
}

void read_elf_imports(const elf::Binary& file, Image& image) {
  std::unordered_map<const elf::Symbol*, std::size_t> index_of;
  for (const elf::Symbol& entry : file.dynamic_symbols()) {
    if (entry.name().empty()) continue;
    if (entry.shndx() == 0) {
      index_of[&entry] = image.imports.size();
      image.imports.push_back({.name = entry.name(), .weak = entry.is_weak()});
      continue;
    }
    if (image.is_library) image.exports.push_back(entry.name());
    if (image.has_symbol_table) continue;
    image.symbols.push_back(defined_elf_symbol({entry.value(), entry.size(), entry.information(), entry.shndx()},
                                               image.keep(entry.name()), image));
  }
  for (const elf::Relocation& relocation : file.relocations()) {
    const auto found = index_of.find(relocation.symbol());
    if (found != index_of.end()) image.imports[found->second].slots.push_back(relocation.address());
  }
}

void read_elf_versions(const elf::Binary& file, Image& image) {
  for (const elf::SymbolVersionDefinition& definition : file.symbols_version_definition()) {
    for (const elf::SymbolVersionAux& version : definition.symbols_aux())
      image.loader.versions.push_back(version.name());
  }
  for (const elf::SymbolVersionRequirement& library : file.symbols_version_requirement()) {
    for (const elf::SymbolVersionAuxRequirement& version : library.auxiliary_symbols()) {
      constexpr unsigned weak = 2;
      if ((version.flags() & weak) == 0) image.loader.needed_versions.emplace_back(library.name(), version.name());
    }
  }
}

}  // namespace

bool read_elf_with_lief(Image& image) {
  elf::ParserConfig parts;
  parts.parse_symtab_symbols = parts.parse_notes = parts.parse_overlay = false;
  const std::unique_ptr<elf::Binary> file = elf::Parser::parse(image.path.string(), parts);
  if (!file || file->segments().empty()) return false;
  read_elf_header(*file, image);
  read_elf_dynamic(*file, image);
  read_elf_sections(*file, image);
  read_elf_symbols(*file, image);
  read_elf_imports(*file, image);
  read_elf_versions(*file, image);
  return true;
}

std::optional<LinkInput> read_elf_object_with_lief(std::string_view bytes) {
  elf::ParserConfig wanted;
  wanted.parse_relocations = wanted.parse_notes = wanted.parse_overlay = false;
  const std::unique_ptr<elf::Binary> file =
      elf::Parser::parse(std::vector<std::uint8_t>(bytes.begin(), bytes.end()), wanted);
  if (!file) return std::nullopt;
  LinkInput object{.has_lines = file->has_section(".debug_line"),
                   .is_kernel_module = file->has_section(".gnu.linkonce.this_module") || file->has_section(".modinfo")};
  for (const elf::Section& section : file->sections())
    object.optimised_at_link = object.optimised_at_link || section.name().starts_with(".gnu.lto_");
  for (const elf::Symbol& symbol : file->symtab_symbols()) {
    object.has_code = object.has_code || (symbol.type() == elf::Symbol::TYPE::FUNC && symbol.shndx() != 0);
    if (symbol.is_local() || (symbol.is_weak() && symbol.shndx() == 0)) continue;
    (symbol.shndx() == 0 ? object.undefined : object.defined).push_back(symbol.name());
  }
  return object;
}

}  // namespace fprofdoctor::binary
