#pragma once

#include "record/naming/stack_namer.hpp"

namespace fprofdoctor::record {

/// Fills in the profile's parts, stacks, samples and waits. CPU time becomes whole ticks, and only the stacks that get
/// one are named.
void add_samples(profile::Profile& profile, const Samples& samples, StackNamer& namer);

}  // namespace fprofdoctor::record
