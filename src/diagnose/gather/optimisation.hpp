#pragma once

#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "diagnose/vocabulary.hpp"
#include "facts/optimisation.hpp"

namespace fprofdoctor::diagnose {

/// From the flags that the compiler recorded; nothing if it recorded none.
std::optional<Optimisation> recorded_optimisation(const binary::Image& image, const std::vector<binary::Unit>& units);
Optimisation::Entry optimisation_entry(std::string unit, const Strings& flags, std::string_view default_level = "-O0");

}  // namespace fprofdoctor::diagnose
