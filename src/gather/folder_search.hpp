#pragma once

#include "model/setup.hpp"

namespace fprofdoctor {

/// Fills in what the Setup lacks from a folder and those below it. Returns what was chosen, in words. Throws
/// InputError if that leaves nothing to examine.
Words search_folder(const Path& folder, Setup& setup);

}  // namespace fprofdoctor
