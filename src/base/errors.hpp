#pragma once

#include <stdexcept>

namespace fprofdoctor::inline base {

/// A wrong call, or an input that is absent or of no known kind. The message names the file and the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The temporary folder is full, read-only or noexec. What then fails there says nothing about the user's tools.
struct ScratchError : InputError {
  using InputError::InputError;
};

/// Ctrl-C or a request to end. It is no std::exception, so it passes every handler that turns faults into results.
struct Interrupted {
  int signal;
};

}  // namespace fprofdoctor::inline base
