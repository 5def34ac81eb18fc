// Debug information, through libdwarf. What cannot be read counts as absent. `binary` tells live code from the
// functions that the linker discarded; `file` holds the information, and is usually the same file.
#pragma once

#include "binary/debug_info.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// `slice` is for universal Mach-O files.
std::vector<Unit> read_units(const Path& file, const Image& image, unsigned slice = 0);

/// Reads the user's units, and of those in C or C++ only the ones with inlined code, unless `every_routine` is set.
Scopes read_scopes(const DebugInfo& info, const Image& image, bool every_routine = false);

LineTable read_lines(const DebugInfo& info, const Image& image);

/// The extent of each function according to .eh_frame, which survives stripping.
std::vector<Range> read_unwind_ranges(const Image& image);

}  // namespace fprofdoctor::binary
