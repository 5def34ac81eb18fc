// What time and perf report print, as it stands in a post or a log.
#pragma once

#include <optional>

#include "base/text.hpp"

namespace fprofdoctor::toolchain {

struct Clock {
  double seconds = 0;
  std::string_view words;  ///< In the text.
};

struct Clocks {
  std::optional<Clock> wall;
  std::optional<Clock> user;
  std::optional<Clock> kernel;
};

/// In the forms of bash, zsh, csh, GNU time, BSD time and perf stat.
Clocks read_clocks(std::string_view text);

/// 58.40%  app  libm.so.6  [.] exp
struct PerfRow {
  double share = 0;
  std::string_view file;
  std::string_view routine;
  std::string_view words;
};

/// The first 200 that are not the kernel's.
std::vector<PerfRow> read_perf_rows(std::string_view text);

}  // namespace fprofdoctor::toolchain
