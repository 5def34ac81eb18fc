#pragma once

#include <map>

#include "formats/command_line.hpp"
#include "support/text.hpp"

namespace fprofdoctor {

/// What a report must not give away.
struct Identity {
  Words users;
  Words hosts;
  Words homes;
  /// The environment variables that hold one of those, by which a command can still name it.
  std::map<std::string, std::string> variables;
  Shell shell = Shell::sh;  ///< The one that has those variables.
};

}  // namespace fprofdoctor
