#pragma once

#include "model/gmon.hpp"

namespace fprofdoctor {

/// What stock `gprof -S` needs in order to print the truth.
struct Repair {
  Gmon gmon;
  std::string symbols;                      ///< In nm's format.
  Words changes;                            ///< What was done, for the user.
  Words losses;                             ///< What could not be saved.
  std::vector<std::size_t> linked_regions;  ///< The routines that were each given one call from their owner.
};

}  // namespace fprofdoctor
