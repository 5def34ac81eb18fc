#pragma once

#include "gather/investigation.hpp"
#include "model/report.hpp"

namespace fprofdoctor {

/// With no `build_system`, the one that the inputs show, and otherwise the user's shell.
Recipe recipe_of(const Investigation& facts, const std::string& build_system);

}  // namespace fprofdoctor
