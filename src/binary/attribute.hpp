#pragma once

#include <vector>

#include "binary/debug_info.hpp"
#include "binary/module.hpp"

namespace fprofdoctor::binary {

enum class Grain : std::uint8_t { inlined_routines, lines };

/// Code that has one routine, one inlined copy and one line, with the samples that fall to it.
struct Place {
  Range code;
  std::uint64_t samples = 0;
  std::optional<std::size_t> routine;
  const Scope* inlined = nullptr;
  const LineTable::Row* line = nullptr;
};

/// Says where samples belong that were taken somewhere in `code`. Every profile's samples go through here, and through
/// nothing else. They are divided in whole numbers, by the bytes of code; padding gets none.
std::vector<Place> attribute(const Module& module, const Range& code, std::uint64_t samples, Grain grain);

}  // namespace fprofdoctor::binary
