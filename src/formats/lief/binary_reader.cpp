#include "formats/binary_reader.hpp"

#include <LIEF/version.h>

#include <LIEF/logging.hpp>

#include "formats/lief/readers.hpp"
#include "formats/pe_records.hpp"
#include "formats/signature.hpp"
#include "host/files.hpp"
#include "model/limits.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

bool read_with_lief(Image& image, std::string_view start) {
  try {
    if (start.starts_with("MZ")) return read_pe_with_lief(image);
    return is_macho(start) ? read_macho_with_lief(image) : read_elf_with_lief(image);
  } catch (const std::bad_alloc&) {
    // A damaged size, too, makes it ask for more than there is.
    throw InputError(fmt::format("{} is damaged, or too large for the memory at hand", image.path.string()));
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

Image read_image(const Path& file) {
  LIEF::logging::disable();
  refuse_if_larger(file, largest_binary, "a program");
  Image image{.path = file, .modified = modified_time(file)};
  const std::string start = read_file(file, sniff_size);
  refuse_if_cut(file, start, size_of(file));
  if (!read_with_lief(image, start))
    throw InputError(fmt::format("{} is damaged: it cannot be read as an executable", file.string()));
  return image;
}

std::optional<LinkInput> read_object(std::string_view bytes) {
  LIEF::logging::disable();
  if (bytes.starts_with("\177ELF")) return read_elf_object_with_lief(bytes);
  return is_macho(bytes) ? read_macho_object_with_lief(bytes) : read_coff_object(bytes);
}

std::string binary_reader_name() {
  return fmt::format("LIEF {}.{}.{}", LIEF_VERSION_MAJOR, LIEF_VERSION_MINOR, LIEF_VERSION_PATCH);
}

}  // namespace fprofdoctor
