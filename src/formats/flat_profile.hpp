#pragma once

#include "model/attribution.hpp"

namespace fprofdoctor {

/// Finds gprof's flat profile in its output. Columns are told apart by blanks, not by position.
FlatProfile parse_flat_profile(std::string_view text);

/// The same among prose, where rows must prove themselves. With no flat profile, the call graph's entries serve.
FlatProfile parse_pasted_profile(std::string_view text);

}  // namespace fprofdoctor
