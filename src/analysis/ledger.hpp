#pragma once

#include <functional>

#include "model/code.hpp"
#include "model/facts.hpp"
#include "model/ledger.hpp"

namespace fprofdoctor {

struct MappedLibrary {
  Binary binary;
  CodeMap map;
};
using LibraryMapper = std::function<std::unique_ptr<MappedLibrary>(const Path&)>;

Ledger make_ledger(const Facts& facts, const LibraryMapper& map_library);

/// The hooks' cost for each call, where it cannot be measured. docs/runs.md has its origin.
inline constexpr double seconds_per_hooked_call = 7e-9;
/// Zero without a profile.
double calls_counted(const Facts& facts);
/// The most called routines, each with its part of `seconds`.
std::vector<Ledger::Part> causes_of_hook_time(const Facts& facts, double seconds);

}  // namespace fprofdoctor
