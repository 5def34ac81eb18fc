#pragma once

#include <future>
#include <set>

#include "host/stopwatch.hpp"
#include "host/tracer.hpp"
#include "record/bursts.hpp"
#include "record/checkpoint_times.hpp"
#include "record/converter.hpp"
#include "record/stack_taker.hpp"

namespace fprofdoctor::record {

/// Takes the stacks for a host's events, which only the living processes can give, and hands them to the converter.
class Recorder final : public host::TraceListener {
 public:
  /// It is called now and then, in a thread of its own, with the run up to that moment.
  using Checkpoint = std::function<void(Samples samples, double moment, host::Sampling way)>;
  Recorder(const Path& named_program, Checkpoint checkpoint, CheckpointTimes times = {})
      : samples_{{named_program}}, times_(times), next_checkpoint_(times.first()), checkpoint_(std::move(checkpoint)) {}

  void on_sampling(host::Sampling way) override { way_ = way; }
  void on_exec(int process) override;
  void on_birth(int child) override;
  void on_found(int thread) override;
  void on_warning() override { next_checkpoint_ = 0; }
  bool on_tick(const host::Tick& tick, const std::function<void()>& resume) override;
  [[nodiscard]] bool wants_steps(const host::Tick& tick) const override;
  void on_steps(host::Stepper& thread) override;
  void on_unsampled(int thread, host::Unsampled what, double seconds) override;
  void on_last_clock(int thread, double seconds) override;
  void on_exiting(int thread, const host::Execution& ending) override;
  void look_around() override;

  [[nodiscard]] host::Sampling way() const { return way_; }
  /// `counted` is the kernel's count of the run's CPU time.
  Samples finish(double counted);

 private:
  struct Process {
    explicit Process(CodeFiles& code) : stacks(code) {}
    StackTaker stacks;
    int parent = 0;
    Path executable;
    bool is_systems_tool = false;
    std::set<int> threads;
    std::optional<std::uint32_t> leader;  ///< What lay outside OpenMP at the main thread's last sample.
    std::optional<std::uint32_t> sleeping_leader;
    double leader_seen_at = -1;
    double kernel_seconds = 0;
    Paging paging;

    /// By one of its threads. It counts only if page faults can matter.
    void note_paging(int thread) {
      const Paging now = kernel_seconds < 0.03 ? Paging() : host::paging_of(thread);
      if (now.peak_bytes > 0) paging = now;
    }
  };
  struct Thread {
    int process = 0;
    /// Where it sleeps, for as long as its clock stands.
    std::optional<std::uint32_t> asleep_at;
    double clock_when_asleep = -1;
    double woke_at = 0;
    Awaited awaited = Awaited::unknown;
    std::optional<double> last_clock;
  };

  [[nodiscard]] bool hears_late() const { return way_ == host::Sampling::perf_events_alone; }
  void begin(int process, int parent, int living_thread);
  void end(int thread, bool goes_on);
  [[nodiscard]] int living_thread_for(int sampled, int id) const;
  std::optional<std::uint32_t> stack_of_sleeper(int id);
  std::optional<std::uint32_t> outside_openmp(std::uint32_t stack);
  std::optional<std::uint32_t> place_of_leader(int id);
  [[nodiscard]] std::set<int> blocked_processes() const;
  void book_sleep(int id, const Process& process, double seconds);
  void note_cores(int thread);
  void note_cores_and_paging();
  Samples snapshot(double counted);

  Samples samples_;
  Bursts bursts_{samples_};
  Converter converter_;
  host::Stopwatch clock_;
  host::Sampling way_ = host::Sampling::none;
  std::map<int, Process> processes_;
  std::map<int, Thread> threads_;
  double last_look_ = 0;
  double next_notes_ = 0;
  CheckpointTimes times_;
  double next_checkpoint_;
  Checkpoint checkpoint_;
  std::future<void> saving_;
};

}  // namespace fprofdoctor::record
