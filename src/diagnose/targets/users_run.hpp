#pragma once

#include "diagnose/investigation.hpp"
#include "record/run_record.hpp"
#include "record/watch.hpp"

namespace fprofdoctor::diagnose {

record::WatchPlan plan_of_run(const Investigation& facts, const Path& scratch);
/// Runs the user's program in their folder, and watches it. `built_in` is the passing folder that holds it, if the
/// doctor has built it.
record::RunRecord run_users_program(const Investigation& facts, const Path& built_in);

}  // namespace fprofdoctor::diagnose
