#pragma once

#include "support/text.hpp"

namespace fprofdoctor {

/// The Fortran intrinsic or statement that a runtime's routine implements: "INDEX". Empty if none.
std::string intrinsic_of(std::string_view symbol);

/// Whether programs often spend much of their time in this library routine.
bool can_be_costly(std::string_view symbol);

}  // namespace fprofdoctor
