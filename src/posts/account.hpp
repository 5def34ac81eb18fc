#pragma once

#include "facts/observed.hpp"
#include "posts/thread.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::posts {

/// Nothing if the text is not about profiling, or about a build. `script` holds the commands of the thread, and of any
/// build files. `account` holds the symptom and the profiler, if the user has named them.
std::optional<facts::Account> read_account(const Thread& thread, const project::BuildScript& script,
                                           facts::Account account = {});

}  // namespace fprofdoctor::posts
