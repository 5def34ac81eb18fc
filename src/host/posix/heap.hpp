#pragma once

namespace fprofdoctor::host {

/// Fresh pages from the kernel would cost a third of a large check.
void prepare_heap();
/// A thread's own heap would have small pages, whose faults take a fifth of a short recording's cost.
void share_heap_among_threads();

}  // namespace fprofdoctor::host
