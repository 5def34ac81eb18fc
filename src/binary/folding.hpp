#pragma once

#include "binary/code.hpp"

namespace fprofdoctor::binary {

/// The source names of the different routines that share this one's code: none, or at least two.
Strings folded_names(const Routine& routine, const CodeMap& map, const Naming& naming);

}  // namespace fprofdoctor::binary
