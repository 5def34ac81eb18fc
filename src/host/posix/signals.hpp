#pragma once

namespace fprofdoctor {

/// A descriptor that becomes readable when a child ends or the doctor is interrupted.
int wakeup_descriptor();
void drain_wakeups();

/// In a new child: undoes what prepare_process did.
void restore_inherited_signals();

}  // namespace fprofdoctor
