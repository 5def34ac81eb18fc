// A further run, for a fix, is made in a copy of the working folder, and is kept from all else.
#pragma once

#include "diagnose/investigation.hpp"
#include "record/watch.hpp"

namespace fprofdoctor::diagnose {

/// Before the first run.
std::shared_ptr<const FirstRun> prepare_for_further_runs();
/// Where the kernel cannot keep a run in its copy: what suggests that this one would leave it.
std::optional<std::string> objection_to_another_run(const Investigation& first);
record::RunRecord run_in_stand_in(const Investigation& facts, record::WatchPlan plan);

}  // namespace fprofdoctor::diagnose
