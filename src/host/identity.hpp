#pragma once

#include <map>

#include "base/shell.hpp"

namespace fprofdoctor::host {

/// What a report must not give away.
struct Identity {
  Strings users;
  Strings hosts;
  Strings homes;
  /// The environment variables that hold one of those, by which a command can still name it.
  std::map<std::string, std::string> variables;
  Shell shell = Shell::sh;  ///< The one that has those variables.
};

}  // namespace fprofdoctor::host
