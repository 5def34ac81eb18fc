#pragma once

#include "gather/investigation.hpp"
#include "model/probe.hpp"

namespace fprofdoctor {

/// Runs the user's program in their folder, and watches it. With a `scratch` folder, its profiles end up there.
Run run_users_program(const Investigation& facts, const Path& scratch);

}  // namespace fprofdoctor
