#include "host/posix/perf_clock.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

#include "base/bytes.hpp"

namespace fprofdoctor::host {

namespace {

constexpr std::uint64_t faults_in_a_sample = 3000;

std::uint64_t nanoseconds(double seconds) { return static_cast<std::uint64_t>(1e9 * seconds); }

perf_event_attr sampling_event(perf_sw_ids counter, std::uint64_t period, bool with_kernel, RingRoom room) {
  perf_event_attr event{};
  event.config = counter;
  event.sample_period = period;
  event.sample_type = PERF_SAMPLE_ID | PERF_SAMPLE_READ | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  event.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
  event.exclude_kernel = with_kernel ? 0 : 1;
  event.wakeup_events = 1;
  event.sample_regs_user = sampled_registers;
  event.sample_stack_user = room.copied_stack;
  return event;
}

}  // namespace

std::unique_ptr<PerfClock> PerfClock::open(pid_t thread, double period, RingRoom room, Sampling way) {
  std::unique_ptr<PerfClock> clock(new PerfClock());
  std::tie(clock->thread_, clock->period_) = std::pair(thread, period);
  clock->is_alone_ = way == Sampling::perf_events_alone;
  for (const bool with_kernel : {true, false}) {
    perf_event_attr event = sampling_event(PERF_COUNT_SW_TASK_CLOCK, nanoseconds(period), with_kernel, room);
    event.comm = clock->is_alone_ ? 1 : 0;
    clock->ring_ = PerfRing::open(thread, event, room.ring);
    clock->sees_kernel_ = with_kernel;
    if (clock->ring_) break;
  }
  if (!clock->ring_) return nullptr;
  if (clock->is_alone_ && !clock->sees_kernel_) {
    clock->missed_.emplace(period);
    clock->id_of_faults_ =
        clock->ring_->add(thread, sampling_event(PERF_COUNT_SW_PAGE_FAULTS, faults_in_a_sample, false, room));
  }
  return clock;
}

void PerfClock::set_period(double period) {
  if (!ring_->set_period(PerfRing::Event::first, nanoseconds(period))) return;
  period_ = period;
  if (missed_) missed_->set_period(period);
}

void PerfClock::weigh(Tick& tick, double reading, bool in_kernel) {
  const double gap = reading - std::exchange(last_reading_, reading);
  // A longer gap is time in the kernel, or samples that the ring had no room for. One sample cannot speak for that.
  tick.seconds = std::min(missed_ ? missed_->take_clock_sample(reading) : gap, std::max(3 * period_, 0.01));
  tick.kernel_seconds = in_kernel ? tick.seconds : 0;
  if (!sees_kernel_ && !missed_ && tick.seconds > 1.5 * period_) tick.kernel_seconds = tick.seconds - period_;
}

/// A sample has the event's id, its count, the thread's CPU time, the kind of registers, their values, and the stack
/// between two sizes.
std::optional<Tick> PerfClock::tick_in(const PerfRing::Record& sample) {
  constexpr unsigned word = sizeof(std::uint64_t);
  const ByteView bytes{sample.body};
  std::size_t at = 0;
  const auto next_word = [&] { return bytes.number(std::exchange(at, at + word), word); };
  const bool is_fault = next_word() == id_of_faults_;
  const std::uint64_t count = next_word();
  const double reading = static_cast<double>(next_word()) / 1e9;
  if (is_fault && std::exchange(skips_next_fault_, false)) return std::nullopt;
  has_sampled_fault_ = has_sampled_fault_ || is_fault;
  const std::uint64_t kind = next_word();
  if (kind == PERF_SAMPLE_REGS_ABI_NONE) return std::nullopt;
  std::vector<std::uint64_t> registers(static_cast<std::size_t>(std::popcount(sampled_registers)));
  std::ranges::generate(registers, next_word);
  Tick tick = tick_of_sampled(registers, kind == PERF_SAMPLE_REGS_ABI_32);
  const std::uint64_t room = next_word();
  tick.thread = thread_;
  tick.is_only_look = is_alone_;
  tick.stack = sample.body.substr(at, room > 0 ? bytes.number(at + room, word) : 0);
  if (is_fault && missed_) {
    tick.seconds = tick.kernel_seconds = missed_->take_fault_sample(reading, count);
  } else {
    weigh(tick, reading, (sample.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL);
  }
  return tick.seconds > 0 ? std::optional(std::move(tick)) : std::nullopt;
}

void PerfClock::drain(const std::function<void(Tick)>& take) {
  // The samples before an exec would be looked up in the new program, and those after it in the old.
  is_outdated_ = is_outdated_ || (is_alone_ && ring_->holds_exec());
  ring_->drain([&](const PerfRing::Record& record) {
    is_outdated_ = is_outdated_ || record.tells_of_exec();
    if (record.header.type == PERF_RECORD_LOST && missed_) missed_->note_loss();
    if (record.header.type != PERF_RECORD_SAMPLE || is_outdated_) return;
    if (std::optional<Tick> tick = tick_in(record)) take(std::move(*tick));
  });
  if (std::exchange(has_sampled_fault_, false)) vary_period_of_faults();
}

/// A time step takes the same number of faults each time, and a fixed period would keep step with it. The kernel
/// answers a new period with a sample of the very next fault, which is not one by chance.
void PerfClock::vary_period_of_faults() {
  static std::minstd_rand dice{std::random_device()()};
  std::uniform_int_distribution periods(faults_in_a_sample / 2, 3 * faults_in_a_sample / 2);
  skips_next_fault_ = ring_->set_period(PerfRing::Event::second, periods(dice));
}

double PerfClock::take_unplaced(bool has_ended) {
  if (!missed_ || is_outdated_) return 0;
  return has_ended ? missed_->take_rest(ring_->seconds()) : missed_->take_unplaced();
}

}  // namespace fprofdoctor::host

#endif
