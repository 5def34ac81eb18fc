#pragma once

#include <optional>

namespace fprofdoctor::record {

/// The number that a launcher has given the process.
std::optional<int> rank_of(int process);

}  // namespace fprofdoctor::record
