#pragma once

#include <csignal>
#include <optional>

namespace fprofdoctor::host {

/// A descriptor that becomes readable when a child ends or the doctor is interrupted.
int wakeup_descriptor();
void wake_up();
/// Returns whether there were any.
bool drain_wakeups();

struct Interruption {
  int signal;
  bool from_terminal;
};
/// After this, the doctor carries on as if it had not been interrupted.
std::optional<Interruption> take_interruption();

/// In a new child: undoes what prepare_process did.
void restore_inherited_signals();

}  // namespace fprofdoctor::host
