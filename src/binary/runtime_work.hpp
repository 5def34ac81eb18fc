#pragma once

#include <string>
#include <string_view>

namespace fprofdoctor::binary {

/// What a routine of a compiler's libraries does, and what in the source calls it: "allocates memory, for ...". It goes
/// by the name that a profiler prints. Empty for any other routine.
std::string work_of(std::string_view name);

}  // namespace fprofdoctor::binary
