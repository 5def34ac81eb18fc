#pragma once

#include "model/debug_info.hpp"

namespace fprofdoctor {

/// From the flags that the compiler recorded; nothing if it recorded none.
std::optional<Optimisation> recorded_optimisation(const Image& image, const std::vector<Unit>& units);
Optimisation::Entry optimisation_entry(std::string unit, const Words& flags, std::string_view default_level = "-O0");

}  // namespace fprofdoctor
