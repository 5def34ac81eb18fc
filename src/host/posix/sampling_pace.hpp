// How often a thread is sampled, in seconds. Perf events and the tracer keep the same pace.
#pragma once

namespace fprofdoctor::host::pace {

/// No round number, so that no loop of the program's keeps step with it.
inline constexpr double period = 0.009618;
/// A thread may live for a few milliseconds only, so its first samples come sooner, at moments of its own. Each gap is
/// as long as its life so far: after a sudden change of pace, its start would have to speak for its end.
inline constexpr double first_period = period / 10;
inline constexpr unsigned first_samples = 6;
/// Between two looks at a thread that sleeps.
inline constexpr double longest_rest = 8 * period;
/// The most that one page fault is taken to cost.
inline constexpr double slow_page_fault = 3e-6;

}  // namespace fprofdoctor::host::pace
