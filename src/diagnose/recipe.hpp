#pragma once

#include "diagnose/investigation.hpp"
#include "project/recipe.hpp"

namespace fprofdoctor::diagnose {

/// With no `build_system`, the one that the inputs show, and otherwise the user's shell.
project::Recipe recipe_of(const Investigation& facts, const std::string& build_system);

}  // namespace fprofdoctor::diagnose
