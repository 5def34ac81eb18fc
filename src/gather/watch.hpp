#pragma once

#include <functional>

#include "host/process.hpp"
#include "model/image.hpp"
#include "model/probe.hpp"

namespace fprofdoctor {

struct WatchPlan {
  Words runner;
  Path launcher;  ///< A script that starts the program, if there is one.
  Words arguments;
  Environment environment;
  std::optional<double> timeout;
  bool is_native = true;  ///< The program needs no emulator here.
  Path scratch;           ///< If set, the program is the doctor's own build, and its profiles end up there.
  std::function<void(std::string_view news)> tell;
};

/// Runs the user's program once, in their folder, and loses none of their profiles. Throws InputError.
Run watch(const Image& program, const WatchPlan& plan);

}  // namespace fprofdoctor
