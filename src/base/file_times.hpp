#pragma once

namespace fprofdoctor::inline base {

/// Whether one file's time, in seconds, is surely after another's. Some file systems keep times to two seconds.
constexpr bool is_newer(double time, double other) { return time > other + 2; }

}  // namespace fprofdoctor::inline base
