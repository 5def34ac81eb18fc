#pragma once

#include "binary/code.hpp"

namespace fprofdoctor::binary {

/// A symbol, split before the suffixes that an optimiser or OpenMP gave to a piece of a routine.
struct SymbolParts {
  std::string_view owner;
  std::string part;  ///< Empty for a whole routine.
};
SymbolParts split_symbol(std::string_view symbol);

inline constexpr std::string_view openmp_region = "OpenMP region";
inline constexpr std::string_view parallel_loop = "parallelised loop";

struct Demangled {
  SourceName source;
  std::string doubt;  ///< What the symbol alone leaves open.
};

/// Nothing for a word that no compiler's scheme explains. `fortran` admits the schemes that ordinary words also fit:
/// "solve_" and "inner.0".
std::optional<Demangled> demangle(std::string_view symbol, bool fortran = false);

}  // namespace fprofdoctor::binary
