#pragma once

#include "diagnose/investigation.hpp"
#include "record/recording.hpp"
#include "record/run_record.hpp"
#include "record/watch.hpp"

namespace fprofdoctor::diagnose {

record::WatchPlan plan_of_run(const Investigation& facts, const Path& scratch);
/// Runs the user's program in their folder, and watches it. `built_in` is the passing folder that holds it, if the
/// doctor has built it.
record::RunRecord run_users_program(const Investigation& facts, const Path& built_in);

/// Runs the Setup's launcher, a script whose programs are not known beforehand.
record::WatchPlan plan_of_script(const Setup& setup, const toolchain::Context& context);
/// `program` is null for a script. `counted` is the run's gmon.out, or null.
record::Recording recording_of(const record::RunRecord& run, const Setup& setup, const host::Environment& environment,
                               const binary::Module* program, const profile::Profile* counted);
/// Source files in the copy of a project, which will be gone, get the names of the user's.
void name_originals(Strings& files, const Setup& setup);

}  // namespace fprofdoctor::diagnose
