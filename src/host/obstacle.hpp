#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "base/path.hpp"

namespace fprofdoctor::host {

enum class Obstacle : std::uint8_t { link, folder, read_only_file, no_folder, read_only_folder };

/// What would stop a profiled program from writing this file.
std::optional<Obstacle> obstacle_to_writing(const Path& file);

inline std::string text_of(Obstacle obstacle) {
  constexpr std::array texts{"it is a symbolic link, which the C library refuses to follow", "it is a folder",
                             "the file is read-only", "its folder no longer exists", "you may not write in its folder"};
  return texts.at(static_cast<std::size_t>(obstacle));
}

}  // namespace fprofdoctor::host
