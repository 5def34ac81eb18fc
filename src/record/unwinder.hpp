#pragma once

#include <functional>
#include <memory>

#include "host/tracer.hpp"
#include "record/address_space.hpp"
#include "record/stack_memory.hpp"

namespace fprofdoctor::record {

/// One frame of a stack.
struct CallStep {
  std::uint64_t address = 0;  ///< For a caller, the last byte of the call.
  std::uint64_t slot = 0;     ///< Where its return address lies on the stack, if it does.
};

/// Follows the unwind tables of the code that a process had loaded when it was last looked at.
class Unwinder {
 public:
  explicit Unwinder(const AddressSpace& space);
  /// The process has loaded or unloaded code.
  void renew(const AddressSpace& space);

  /// Visits each frame, innermost first, while `visit` returns true. Returns whether it reached the outermost.
  bool walk(const host::Tick& start, StackMemory& memory, const std::function<bool(const CallStep&)>& visit);
  /// Hand-written assembly often has no table.
  bool has_table_for(std::uint64_t address);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace fprofdoctor::record
