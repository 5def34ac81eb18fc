// One target for each kind of parser that is written here. It throws where the parser breaks a promise.
#pragma once

#include <string_view>

namespace fprofdoctor::fuzzing {

using Target = void (*)(std::string_view bytes);

Target target_named(std::string_view name);

}  // namespace fprofdoctor::fuzzing
