#pragma once

#include "model/setup.hpp"

namespace fprofdoctor {

/// Sorts the user's files into the Setup by their content, and looks for the profiles if none is named. Returns what
/// was chosen on the user's behalf, in words. Throws InputError.
Words take_inputs(const Words& inputs, Setup& setup);

}  // namespace fprofdoctor
