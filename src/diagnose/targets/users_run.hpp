#pragma once

#include "diagnose/investigation.hpp"
#include "record/run_record.hpp"
#include "record/watch.hpp"

namespace fprofdoctor::diagnose {

record::WatchPlan plan_of_run(const Investigation& facts, const Path& scratch);
/// Runs the user's program in their folder, and watches it. With a `scratch` folder, its profiles end up there.
record::RunRecord run_users_program(const Investigation& facts, const Path& scratch);

}  // namespace fprofdoctor::diagnose
