#pragma once

#include <functional>

#include "binary/code.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// `unwind_ranges` is called only if the symbols leave code uncovered.
CodeMap map_code(const Image& image, const Instrumentation& instrumentation,
                 const std::function<std::vector<Range>()>& unwind_ranges);

/// Of two symbols at one address, whether gprof takes the later one. The code map follows it, so that names agree.
bool gprof_prefers(const Symbol& later, const Symbol& earlier, Format format);

/// To gprof, on Windows, only a global symbol can be a function.
inline bool counts_as_function(const Symbol& symbol, Format format) {
  return symbol.kind == Symbol::Kind::function && (format != Format::pe || symbol.binding != Symbol::Binding::local);
}

}  // namespace fprofdoctor::binary
