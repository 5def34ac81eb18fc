#pragma once

#include "facts/vocabulary.hpp"

namespace fprofdoctor::facts {

/// Other programs in the folders of the executable and the profile.
struct Neighbours {
  std::optional<Path> writer;  ///< It fits the first profile that the executable does not.
  bool writer_is_library = false;
  std::optional<Path> twin;  ///< The same build, with all of its symbols.
};

}  // namespace fprofdoctor::facts
