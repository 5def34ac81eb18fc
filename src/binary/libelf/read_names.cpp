// LIEF loads a whole file. Each rank of a job would then read hundreds of megabytes of MKL or CUDA for a few names.
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <limits>

#include "base/bytes.hpp"
#include "binary/elf_symbols.hpp"
#include "binary/read_image.hpp"
#include "binary/unwind_index.hpp"
#include "host/files.hpp"

namespace fprofdoctor::binary {

namespace {

/// Each section is read when it is asked for.
class ElfFile {
 public:
  explicit ElfFile(const Path& file) : descriptor_(open(file.c_str(), O_RDONLY | O_CLOEXEC)) {
    elf_version(EV_CURRENT);
    elf_ = elf_begin(descriptor_, ELF_C_READ, nullptr);
  }
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile() {
    elf_end(elf_);
    close(descriptor_);
  }

  [[nodiscard]] Elf* handle() const { return elf_; }
  [[nodiscard]] GElf_Shdr header_of(std::size_t section) const {
    GElf_Shdr header{};
    gelf_getshdr(elf_getscn(handle(), section), &header);
    return header;
  }
  [[nodiscard]] std::string_view bytes_of(std::size_t section) const {
    const Elf_Data* data = elf_rawdata(elf_getscn(handle(), section), nullptr);
    return data == nullptr || data->d_buf == nullptr ? ""
                                                     : std::string_view(static_cast<char*>(data->d_buf), data->d_size);
  }
  [[nodiscard]] std::string_view linked_strings(std::size_t section) const {
    return bytes_of(header_of(section).sh_link);
  }

 private:
  int descriptor_;
  Elf* elf_ = nullptr;
};

/// Zero, which is an empty section, if there is none.
std::size_t number_of_section(const Image& image, std::string_view name) {
  const Section* section = image.section(name);
  return section == nullptr ? 0 : static_cast<std::size_t>(section - image.sections.data());
}

void read_sections(const ElfFile& file, Image& image) {
  std::size_t count = 0;
  std::size_t with_names = 0;
  if (elf_getshdrnum(file.handle(), &count) != 0 || elf_getshdrstrndx(file.handle(), &with_names) != 0) return;
  const ByteView names{file.bytes_of(with_names)};
  for (std::size_t i = 0; i < count; ++i) {
    const GElf_Shdr header = file.header_of(i);
    const std::string_view name = names.text(header.sh_name);
    image.sections.push_back(
        {std::string(name), {header.sh_addr, header.sh_addr + header.sh_size}, (header.sh_flags & SHF_EXECINSTR) != 0});
    if (is_one_of(name, {".note.gnu.build-id", ".gnu_debuglink", ".GCC.command.line"}))
      image.note_section(name, file.bytes_of(i));
  }
}

/// False if it has nothing to load.
bool read_base(const ElfFile& file, Image& image) {
  constexpr Address none = std::numeric_limits<Address>::max();
  image.base = none;
  GElf_Phdr segment{};
  for (int i = 0; gelf_getphdr(file.handle(), i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_LOAD) image.base = std::min(image.base, segment.p_vaddr - segment.p_offset);
  }
  return image.base != none;
}

void read_own_name(const ElfFile& file, Image& image) {
  const std::size_t section = number_of_section(image, ".dynamic");
  Elf_Data* entries = elf_getdata(elf_getscn(file.handle(), section), nullptr);
  std::uint64_t more_flags = 0;
  GElf_Dyn entry{};
  for (int i = 0; gelf_getdyn(entries, i, &entry) != nullptr; ++i) {
    if (entry.d_tag == DT_SONAME) image.loader.own_name = ByteView{file.linked_strings(section)}.text(entry.d_un.d_val);
    if (entry.d_tag == DT_FLAGS_1) more_flags = entry.d_un.d_val;
  }
  image.is_library = is_elf_library(image, more_flags, image.section(".interp") != nullptr);
}

}  // namespace

std::optional<Image> try_read_names(const Path& file) {
  if (!host::is_file(file)) return std::nullopt;
  const ElfFile contents(file);
  GElf_Ehdr header{};
  if (gelf_getehdr(contents.handle(), &header) == nullptr) return try_read_image(file);
  Image image{.path = file,
              .pointer_size = header.e_ident[EI_CLASS] == ELFCLASS32 ? 4U : 8U,
              .big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB,
              .movable = header.e_type == ET_DYN};
  // Its symbols are spelled in a way of their own.
  if (header.e_machine == EM_ARM) image.machine = Machine::arm;
  if (!read_base(contents, image)) return std::nullopt;
  read_sections(contents, image);
  read_own_name(contents, image);
  const auto table = [&](std::string_view name) {
    const std::size_t section = number_of_section(image, name);
    return ElfSymbolTable{contents.bytes_of(section), contents.linked_strings(section)};
  };
  const auto loaded = [&](std::string_view name) {
    const std::size_t section = number_of_section(image, name);
    return LoadedBytes{contents.header_of(section).sh_addr, {contents.bytes_of(section), image.big_endian}};
  };
  add_elf_symbols(table(".symtab"), image);
  add_dynamic_elf_names(table(".dynsym"), image);
  image.unwind_ranges = ranges_in_unwind_index(loaded(".eh_frame_hdr"), loaded(".eh_frame"));
  image.sort_symbols();
  return image;
}

}  // namespace fprofdoctor::binary
