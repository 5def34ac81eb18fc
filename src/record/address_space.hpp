#pragma once

#include <vector>

#include "host/proc.hpp"
#include "record/samples.hpp"

namespace fprofdoctor::record {

/// The code that one process has loaded. Of the system's libraries, which can be hundreds, only those get an area that
/// some stack of the run has passed through.
class AddressSpace {
 public:
  struct Area {
    host::Mapping mapping;
    std::uint32_t file = 0;
    bool operator==(const Area&) const = default;
  };

  explicit AddressSpace(CodeFiles& code) : code_(code) {}

  /// Any living thread of the process will do.
  void look_through(int thread) { thread_ = thread; }
  [[nodiscard]] int thread() const { return thread_; }
  /// Returns whether anything has changed.
  bool reload(std::uint64_t needed = 0);
  /// A quick way to the one new area that holds the address. If it fails, `reload` may still find one.
  bool add_area_at(std::uint64_t address);
  /// Code has been loaded since the last `reload`, and probably more than was added.
  [[nodiscard]] bool has_grown() const { return has_grown_; }
  [[nodiscard]] bool has_unused_code_at(std::uint64_t address) const { return unused_code_at(address) != nullptr; }
  /// dlclose and dlopen can put another library in the same place.
  [[nodiscard]] bool still_holds(const Area& area);
  [[nodiscard]] const Area* area_at(std::uint64_t address) const;
  [[nodiscard]] const std::vector<Area>& areas() const { return areas_; }
  [[nodiscard]] const Path& readable_path(const Area& area) const { return code_.held.at(area.file); }
  /// From its file, if the memory cannot be read.
  [[nodiscard]] std::string code_at(std::uint64_t address, std::size_t size) const;
  Frame frame_at(std::uint64_t address);

 private:
  [[nodiscard]] const host::Mapping* unused_code_at(std::uint64_t address) const;
  std::uint32_t file_of(const host::Mapping& mapping, bool is_program);

  CodeFiles& code_;
  int thread_ = 0;
  std::vector<Area> areas_;
  std::vector<host::Mapping> unused_;
  unsigned changes_ = 0;
  bool has_grown_ = false;
  bool runs_named_program_ = false;
  bool is_stale_ = false;  ///< Even a mapping that looks the same may hold other code.
};

}  // namespace fprofdoctor::record
