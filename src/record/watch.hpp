#pragma once

#include <functional>

#include "binary/image.hpp"
#include "host/process.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::record {

struct WatchPlan {
  Strings runner;
  Path launcher;  ///< A script that starts the program, if there is one.
  Strings arguments;
  host::Environment environment;
  std::optional<double> timeout;
  bool is_native = true;  ///< The program needs no emulator here.
  Path scratch;           ///< If set, the program is the doctor's own build, and its profiles end up there.
  std::function<void(std::string_view news)> tell;
  host::Output output = host::Output::with_errors;
  const host::Enclosure* enclosure = nullptr;
  /// Saves the run so far, and notes that in it. It is called now and then, in a thread of its own.
  std::function<void(RunRecord& so_far)> checkpoint;
  bool ranks_record_themselves = false;
};

/// What is known beforehand.
std::optional<host::Untraced> objection_to_tracing(const binary::Image& image, const WatchPlan& plan);

/// An image that has only a path stands for a script. Runs the user's program once, in their folder, and loses none of
/// their profiles. Throws InputError.
RunRecord watch(const binary::Image& program, const WatchPlan& plan);

}  // namespace fprofdoctor::record
