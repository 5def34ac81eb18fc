#pragma once

#include "binary/debug_info.hpp"

namespace fprofdoctor::binary {

/// Code whose innermost routine of the user's is an inlined copy.
struct InlinedStretch {
  Range range;
  const Scope* scope;
};
/// Sorted, and without overlap.
std::vector<InlinedStretch> inlined_stretches(const std::vector<Scope>& scopes);

}  // namespace fprofdoctor::binary
