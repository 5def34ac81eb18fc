// The doctor's own builds, each in a new scratch folder.
#pragma once

#include "gather/investigation.hpp"
#include "model/probe.hpp"

namespace fprofdoctor {

Build build_probe(const Investigation& facts, const Words& compile_flags, const Words& link_flags);
/// The user's sources, with the Setup's flags.
Build build_sample(const Investigation& facts);
/// The commands of such a build, for the user to type in their own folder.
std::vector<Words> sample_commands(const Investigation& facts, const Setup& setup);

}  // namespace fprofdoctor
