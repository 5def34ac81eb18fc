#include "base/triple.hpp"

#include "base/text.hpp"

namespace fprofdoctor::inline base {

Machine machine_of(std::string_view target) {
  if (starts_with_any(target, {"x86_64", "amd64"})) return Machine::x86_64;
  if (starts_with_any(target, {"i386", "i486", "i586", "i686", "mingw32"})) return Machine::x86;
  if (starts_with_any(target, {"aarch64", "arm64"})) return Machine::aarch64;
  if (target.starts_with("arm")) return Machine::arm;
  return target.starts_with("s390") ? Machine::s390x : Machine::other;
}

bool targets_windows(std::string_view target) { return contains_any(target, {"mingw", "windows", "cygwin", "msys"}); }
bool targets_macos(std::string_view target) { return contains_any(target, {"darwin", "apple"}); }

}  // namespace fprofdoctor::inline base
