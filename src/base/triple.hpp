// What a target triple, such as x86_64-w64-mingw32, says.
#pragma once

#include <cstdint>
#include <string_view>

namespace fprofdoctor::inline base {

enum class Machine : std::uint8_t { x86, x86_64, arm, aarch64, s390x, other };

Machine machine_of(std::string_view target);
bool targets_windows(std::string_view target);
bool targets_macos(std::string_view target);

}  // namespace fprofdoctor::inline base
