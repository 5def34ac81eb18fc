#pragma once

#include "diagnose/vocabulary.hpp"
#include "facts/setup.hpp"

namespace fprofdoctor::diagnose {

/// Sorts the user's files into the Setup by their content, and looks for the profiles if none is named. Returns what
/// was chosen on the user's behalf, in words. Throws InputError.
Strings take_inputs(const Strings& inputs, Setup& setup);

}  // namespace fprofdoctor::diagnose
