// Linux 6.11 answers a question about one address, which spares reading all of /proc/PID/maps.
#include "host/proc.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

namespace fprofdoctor::host {

namespace {

/// The layout of PROCMAP_QUERY, which old headers lack.
struct MappingQuery {
  static constexpr std::uint64_t writable = 2;
  static constexpr std::uint64_t executable = 4;

  std::uint64_t size = sizeof(MappingQuery);
  std::uint64_t wanted_rights = 0;
  std::uint64_t address = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t rights = 0;
  std::uint64_t page_size = 0;
  std::uint64_t offset = 0;
  std::uint64_t inode = 0;
  std::array<std::uint32_t, 2> device{};
  std::uint32_t name_size = 0;
  std::uint32_t build_id_size = 0;
  std::uint64_t name_address = 0;
  std::uint64_t build_id_address = 0;

  bool ask(int maps) { return ioctl(maps, _IOWR('f', 17, MappingQuery), this) == 0; }
};

}  // namespace

std::optional<Mapping> code_mapping_at(int id, std::uint64_t address) {
  std::array<char, 4096> name{};
  MappingQuery code{.wanted_rights = MappingQuery::executable,
                    .address = address,
                    .name_size = name.size(),
                    .name_address = reinterpret_cast<std::uintptr_t>(name.data())};
  const int maps = open(fmt::format("/proc/{}/maps", id).c_str(), O_RDONLY | O_CLOEXEC);
  const bool is_code_of_file = code.ask(maps) && code.inode != 0;
  MappingQuery before{.address = code.start - 1};
  const bool follows_own_file =
      is_code_of_file && before.ask(maps) && before.inode == code.inode && before.device == code.device;
  close(maps);
  if (!is_code_of_file) return std::nullopt;
  // Linkers put the code first, or next to the first page.
  const MappingQuery& first = follows_own_file ? before : code;
  if (first.offset != 0 ||
      (follows_own_file && (before.rights & (MappingQuery::writable | MappingQuery::executable)) != 0))
    return std::nullopt;
  return Mapping{code.start, code.end, first.start, name.data(), code.offset};
}

}  // namespace fprofdoctor::host
