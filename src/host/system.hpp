#pragma once

#include <cstdint>
#include <string>

#include "base/path.hpp"

namespace fprofdoctor::host {

/// The machine that the doctor runs on.
struct System {
  enum class Kind : std::uint8_t { unix_like, windows, macos };
  Kind kind = Kind::unix_like;
  std::string description;  ///< "Debian GNU/Linux 12, Linux 6.1, x86_64"
  std::string machine;      ///< "x86_64"
  std::string c_library;    ///< "glibc 2.36"
  std::string package_manager;
  Path working_directory;
  Path windows_folder;
  bool under_wine = false;
};

}  // namespace fprofdoctor::host
