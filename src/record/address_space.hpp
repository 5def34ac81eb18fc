#pragma once

#include <vector>

#include "host/proc.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

/// The code that one process has loaded.
class AddressSpace {
 public:
  struct Area {
    host::Mapping mapping;
    std::uint32_t file = 0;
    bool is_program = false;
    bool operator==(const Area&) const = default;
  };

  explicit AddressSpace(Interned<Trace::CodeFile>& files) : files_(files) {}

  /// Returns whether anything has changed. Any living thread of the process will do.
  bool reload(int thread);
  /// dlclose and dlopen can put another library in the same place.
  [[nodiscard]] bool still_holds(const Area& area, int thread) const;
  [[nodiscard]] const Area* area_at(std::uint64_t address) const;
  [[nodiscard]] const std::vector<Area>& areas() const { return areas_; }
  Trace::Frame frame_at(std::uint64_t address);

 private:
  Interned<Trace::CodeFile>& files_;
  std::vector<Area> areas_;
};

}  // namespace fprofdoctor::record
