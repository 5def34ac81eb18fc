#pragma once

#include "model/code.hpp"

namespace fprofdoctor {

/// The source names of the different routines that share this one's code: none, or at least two.
Words folded_names(const Routine& routine, const CodeMap& map, const Naming& naming);

}  // namespace fprofdoctor
