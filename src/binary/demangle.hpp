#pragma once

#include "binary/code.hpp"

namespace fprofdoctor::binary {

/// A symbol, split before the suffixes that an optimiser or OpenMP gave to a piece of a routine.
struct SymbolParts {
  enum class Kind : std::uint8_t { whole, openmp_region, parallel_loop, cold, split, clone, local_copy, variant, stub };
  std::string_view owner;
  Kind kind = Kind::whole;

  [[nodiscard]] bool is_whole() const { return kind == Kind::whole; }
  [[nodiscard]] bool is_region() const { return kind == Kind::openmp_region || kind == Kind::parallel_loop; }
};
SymbolParts split_symbol(std::string_view symbol);

struct Demangled {
  SourceName source;
  std::string doubt;  ///< What the symbol alone leaves open.
};

/// Nothing for a word that no compiler's scheme explains. `fortran` admits the schemes that ordinary words also fit:
/// "solve_" and "inner.0".
std::optional<Demangled> demangle(std::string_view symbol, bool fortran = false);

}  // namespace fprofdoctor::binary
