#pragma once

#include <optional>

#include "facts/vocabulary.hpp"

namespace fprofdoctor::facts {

/// How something is known. What was measured or read from a program is proven; what a text states is not.
struct Source {
  Confidence confidence = Confidence::proven;
  Strings evidence;                  ///< Of a text, the line that says so.
  std::optional<Location> location;  ///< In a build file.

  /// Both as evidence, and as sure as the weaker. The place is that of the second, which is nearer to the fault.
  friend Source operator+(Source first, const Source& second) {
    first.confidence = std::max(first.confidence, second.confidence);
    for (const std::string& line : second.evidence) add_once(first.evidence, line);
    if (second.location) first.location = second.location;
    return first;
  }
};

/// Nothing where there is no sign of it, which does not rule it out.
using Sign = std::optional<Source>;

template <class Value>
struct Observed {
  Value value{};
  Source source;
};

}  // namespace fprofdoctor::facts
