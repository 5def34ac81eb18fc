// A run whose ranks no tracer here can reach. The doctor puts itself behind the runner, and merges what comes back.
#pragma once

#include "diagnose/investigation.hpp"
#include "record/recording.hpp"
#include "record/watch.hpp"

namespace fprofdoctor::diagnose {

struct RunElsewhere {
  record::RunRecord run;
  record::Recording recording;
};

/// Saves the recording where the setup says. Throws InputError if no rank has left one.
RunElsewhere record_ranks_elsewhere(const Setup& setup, const binary::Image& program, record::WatchPlan plan);

}  // namespace fprofdoctor::diagnose
