#include "formats/binary_reader.hpp"

#include <LIEF/version.h>

#include <LIEF/logging.hpp>

#include "formats/file_kind.hpp"
#include "formats/lief/readers.hpp"
#include "host/files.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

Binary read_binary(const Path& file) {
  LIEF::logging::disable();
  Binary binary{.path = file, .modified = modified_time(file)};
  const std::string start = read_file(file, sniff_size);
  refuse_if_cut(file, start, size_of(file));
  const bool readable = start.starts_with("MZ") ? read_pe_with_lief(binary) : read_elf_with_lief(binary);
  if (!readable) throw InputError(fmt::format("{} is damaged: it cannot be read as an executable", file.string()));
  return binary;
}

std::string binary_reader_name() {
  return fmt::format("LIEF {}.{}.{}", LIEF_VERSION_MAJOR, LIEF_VERSION_MINOR, LIEF_VERSION_PATCH);
}

}  // namespace fprofdoctor
