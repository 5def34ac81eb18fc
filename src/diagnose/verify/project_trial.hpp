#pragma once

#include <optional>

#include "diagnose/investigation.hpp"
#include "project/recipe.hpp"

namespace fprofdoctor::diagnose {

/// The Setup in which a copy of the project gets the fix as it is printed, and is built. Nothing if the fix has to be
/// made by hand, or is not for this project's build system.
std::optional<Setup> copy_with_fix(const Fix& fix, const Investigation& facts, const project::Recipe& recipe);
/// The same copy, built as it is.
Setup without_fix(const Setup& copy, const Setup& original);

}  // namespace fprofdoctor::diagnose
