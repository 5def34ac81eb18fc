#pragma once

#include "diagnose/vocabulary.hpp"
#include "facts/setup.hpp"

namespace fprofdoctor::diagnose {

/// Fills in what the Setup lacks from a folder and those below it. Returns what was chosen, in words. Throws
/// InputError if that leaves nothing to examine.
Strings search_folder(const Path& folder, Setup& setup);

}  // namespace fprofdoctor::diagnose
