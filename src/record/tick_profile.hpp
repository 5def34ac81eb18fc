#pragma once

#include "binary/module.hpp"
#include "profile/profile.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

/// Every tick of a traced run, in the program or in a library, with a part for each thread. All functions are named.
profile::Profile tick_profile(const Trace& trace, const binary::Module& program);

/// What stands among Profile::modules for the kernel's code inside the process.
inline constexpr std::string_view kernel_helper_name = "[vdso]";

}  // namespace fprofdoctor::record
