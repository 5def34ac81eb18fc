#pragma once

#include <stdexcept>
#include <string>

namespace fprofdoctor::inline base {

/// A wrong call, or an input that is absent or of no known kind. The message names the file and the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The temporary folder is full, read-only or noexec. What then fails there says nothing about the user's tools.
struct ScratchError : InputError {
  using InputError::InputError;
};

/// It comes with lines that say how to go on.
struct ErrorWithAdvice : InputError {
  ErrorWithAdvice(const std::string& message, std::string lines) : InputError(message), advice(std::move(lines)) {}
  std::string advice;
};

/// Ctrl-C or a request to end. It is no std::exception, so it passes every handler that turns faults into results.
struct Interrupted {
  int signal;
};

}  // namespace fprofdoctor::inline base
