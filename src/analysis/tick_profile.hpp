#pragma once

#include "analysis/module.hpp"
#include "model/profile.hpp"
#include "model/watch.hpp"

namespace fprofdoctor {

/// Every tick of a traced run, in the program or in a library, with a part for each thread. All functions are named.
Profile tick_profile(const Watch& watch, const Module& program);

/// What stands among Profile::modules for the kernel's code inside the process.
inline constexpr std::string_view kernel_helper_name = "[vdso]";

}  // namespace fprofdoctor
