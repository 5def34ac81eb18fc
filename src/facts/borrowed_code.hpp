#pragma once

#include <set>

#include "facts/vocabulary.hpp"

namespace fprofdoctor::facts {

/// Code in the program that the user cannot, or must not, compile with -pg: other people's prebuilt archives, and a
/// board's start-up code and profiling runtime.
struct BorrowedCode {
  std::set<std::size_t> routines;  ///< Of the CodeMap.
};

}  // namespace fprofdoctor::facts
