#include "record/address_space.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "host/files.hpp"

namespace fprofdoctor::record {

namespace {

constexpr std::size_t page_size = 4096;

/// The start of a library, as far as it is the same in memory as in its file. Windows writes its address into the
/// header.
std::string first_page_at(int thread, std::uint64_t base) {
  constexpr std::size_t address_in_pe_header = 48;
  const std::string page = host::read_memory(thread, base, page_size);
  return page.starts_with("MZ") ? page.substr(0, ByteView{page}.u32(0x3c) + address_in_pe_header) : page;
}

std::string first_page_of_file(int thread, const host::Mapping& mapping, bool is_program) {
  return host::try_read_file(host::file_seen_by(thread, mapping.file, is_program), page_size).value_or("");
}

bool can_be_unloaded(const CodeFile& file) {
  return file.area == CodeFile::Area::library && !base_name(file.path).starts_with("libc.");
}

/// Nobody rebuilds it during a run, so it need not be held before it is used.
bool is_systems_library(const std::string& file) {
  return starts_with_any(file, {"/usr/lib", "/lib"}) && !starts_with_any(base_name(file), {"libc.", "ld-"});
}

/// For a process whose memory cannot be read.
bool has_same_file(int thread, const host::Mapping& mapping, const CodeFile& file) {
  const std::string name = host::file_mapped_as(thread, mapping);
  if (name != mapping.file) return name == mapping.file + " (deleted)";
  return is_systems_library(name) || first_page_of_file(thread, mapping, false) == file.first_page;
}

}  // namespace

std::uint32_t AddressSpace::file_of(const host::Mapping& mapping, bool is_program) {
  using enum CodeFile::Area;
  // Each rank of a job loads the same libraries, some hundreds of them. `still_holds` tells if one is not the same.
  if (const auto seen = code_.libraries.find(mapping.file); seen != code_.libraries.end() && !is_stale_ && !is_program)
    return seen->second;
  CodeFile file;
  if (is_program && runs_named_program_) {
    file = {named_program, code_.named_program.string()};
  } else if (mapping.file == "[vdso]") {
    file = {kernel_helper, "vdso"};
  } else if (Path(mapping.file).is_absolute()) {
    file = {is_program ? executable : library, mapping.file, first_page_at(thread_, mapping.base)};
    if (file.first_page.empty()) file.first_page = first_page_of_file(thread_, mapping, is_program);
  }
  const std::uint32_t number = code_.files.number_of(file);
  const auto [held, is_new] = code_.held.try_emplace(number);
  if (is_new && Path(mapping.file).is_absolute()) held->second = host::hold_file(thread_, mapping.file, is_program);
  if (can_be_unloaded(file)) code_.libraries[mapping.file] = number;
  return number;
}

bool AddressSpace::reload(std::uint64_t needed) {
  const std::string program_name = host::executable_name(thread_).string();
  if (areas_.empty()) runs_named_program_ = host::same_file(host::executable_of(thread_), code_.named_program);
  std::vector<host::Mapping> mappings = host::code_mappings(thread_);
  // A thread that has just ended shows none.
  if (mappings.empty()) return false;
  std::vector<Area> areas;
  unused_.clear();
  for (host::Mapping& mapping : mappings) {
    const Area* known = area_at(mapping.start);
    const bool is_known = known != nullptr && known->mapping == mapping && !is_stale_;
    const bool is_program = mapping.file == program_name;
    if (!is_known && !is_program && is_systems_library(mapping.file) && !mapping.holds(needed) &&
        !code_.libraries.contains(mapping.file)) {
      unused_.push_back(std::move(mapping));
      continue;
    }
    const std::uint32_t file = is_known ? known->file : file_of(mapping, is_program);
    areas.push_back({std::move(mapping), file});
  }
  is_stale_ = has_grown_ = false;
  if (areas.empty() || areas == areas_) return false;
  areas_ = std::move(areas);
  ++changes_;
  return true;
}

bool AddressSpace::add_area_at(std::uint64_t address) {
  // The first look may come before the loader has finished. The second holds the user's libraries against a rebuild.
  std::optional<host::Mapping> mapping = changes_ < 2 ? std::nullopt : host::code_mapping_at(thread_, address);
  if (!mapping || !is_systems_library(mapping->file)) return false;
  const auto next =
      std::ranges::partition_point(areas_, [&](const Area& area) { return area.mapping.end <= mapping->base; });
  if (next != areas_.end() && next->mapping.base < mapping->end) return false;
  has_grown_ = std::erase(unused_, *mapping) == 0 || has_grown_;
  const std::uint32_t file = file_of(*mapping, false);
  areas_.insert(next, {std::move(*mapping), file});
  return true;
}

const host::Mapping* AddressSpace::unused_code_at(std::uint64_t address) const {
  const auto found =
      std::ranges::partition_point(unused_, [&](const host::Mapping& each) { return each.end <= address; });
  return found != unused_.end() && found->holds(address) ? &*found : nullptr;
}

std::string AddressSpace::code_at(std::uint64_t address, std::size_t size) const {
  if (std::string bytes = host::read_memory(thread_, address, size); !bytes.empty()) return bytes;
  if (const Area* area = area_at(address))
    return host::read_source_of(area->mapping, readable_path(*area), address, size);
  const host::Mapping* unused = unused_code_at(address);
  return unused == nullptr
             ? ""
             : host::read_source_of(*unused, host::file_seen_by(thread_, unused->file, false), address, size);
}

bool AddressSpace::still_holds(const Area& area) {
  const CodeFile& file = code_.files[area.file];
  if (!can_be_unloaded(file)) return true;
  const std::string page = first_page_at(thread_, area.mapping.base);
  const bool holds = page.empty() ? has_same_file(thread_, area.mapping, file) : page == file.first_page;
  is_stale_ = is_stale_ || !holds;
  return holds;
}

const AddressSpace::Area* AddressSpace::area_at(std::uint64_t address) const {
  const auto found =
      std::ranges::partition_point(areas_, [&](const Area& area) { return area.mapping.end <= address; });
  return found != areas_.end() && found->mapping.start <= address ? &*found : nullptr;
}

Frame AddressSpace::frame_at(std::uint64_t address) {
  const Area* area = area_at(address);
  if (area == nullptr || code_.files[area->file].area == CodeFile::Area::elsewhere) return {code_.files.number_of({})};
  return {area->file, address - area->mapping.base};
}

}  // namespace fprofdoctor::record
