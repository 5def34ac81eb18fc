// The doctor's own builds, with the compiler at hand.
#pragma once

#include "diagnose/investigation.hpp"
#include "toolchain/build.hpp"

namespace fprofdoctor::diagnose {

toolchain::Build build_probe_with(const Investigation& facts, const Strings& compile_flags, const Strings& link_flags);
/// The user's sources, with the Setup's flags.
toolchain::Build build_sample(const Investigation& facts);
/// The commands of such a build, for the user to type in their own folder.
std::vector<Strings> sample_commands(const Investigation& facts, const Setup& setup);

}  // namespace fprofdoctor::diagnose
