#include <span>

#include "record/make_ledger.hpp"

#include "base/short_name.hpp"
#include "host/tracer.hpp"
#include "profile/profile.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

namespace {

using EntryKind = Ledger::Kind;
using Tally = std::map<std::string, double>;

class LedgerBuilder {
 public:
  LedgerBuilder(const RunRecord& run, const profile::Profile& recorded) : run_(run), recorded_(recorded) {}

  Ledger make(double sampled) && {
    ledger_.wall = run_.execution.wall_seconds;
    ledger_.sampled = sampled;
    if (run_.trace.traced()) {
      for (const Trace::Process& process : run_.trace.processes) book_process(process);
    } else {
      book_whole_run();
    }
    if (run_.trace.recorded()) {
      book_samples();
    } else {
      book_without_samples();
    }
    for (const auto& [key, parts] : accounts_) {
      Ledger::Entry entry{key.first, key.second, 0, largest_parts(parts, key.first == EntryKind::mpi ? 64 : 4)};
      for (const auto& [name, seconds] : parts) entry.seconds += seconds;
      std::erase_if(entry.parts, [](const Ledger::Part& part) { return part.name.empty(); });

      ledger_.whole += entry.seconds;
      if (entry.seconds > 0 || entry.kind == EntryKind::seen) ledger_.entries.push_back(std::move(entry));
    }
    std::ranges::stable_sort(ledger_.entries, {},
                             [](const Ledger::Entry& entry) { return std::pair(entry.kind, -entry.seconds); });
    ledger_.kernel_in_rows = largest_parts(kernel_in_rows_, 8);
    return std::move(ledger_);
  }

 private:
  void book(EntryKind kind, double seconds, const std::string& part = "", const std::string& library = "") {
    static const std::map<EntryKind, std::string> names{{EntryKind::seen, "seen by gprof"},
                                                        {EntryKind::hooks, "counting calls for -pg"},
                                                        {EntryKind::mpi, "waiting in MPI"},
                                                        {EntryKind::unsampled, "computing, not sampled"},
                                                        {EntryKind::queued, "waiting for a free core"},
                                                        {EntryKind::waiting, "other waiting"}};
    accounts_[{kind, kind == EntryKind::library ? library : names.at(kind)}][part] += std::max(seconds, 0.0);
  }

  void book_idle(double idle, double queued) {
    book(EntryKind::queued, std::min(idle, queued));
    book(EntryKind::waiting, idle - queued);
  }

  void book_whole_run() {
    ledger_.cpu = run_.execution.cpu_seconds();
    ledger_.kernel = run_.execution.system_seconds;
    book_idle(ledger_.wall - ledger_.cpu, run_.trace.processes.empty() ? 0 : run_.trace.processes[0].queued_seconds);
  }

  void book_without_samples() {
    ledger_.blind_because = text_of(*run_.trace.untraced);
    // Windows samples by the clock, and so can count more than the CPU time.
    const double seen = std::min(ledger_.sampled, ledger_.cpu);
    book(EntryKind::seen, seen);
    book(EntryKind::unsampled, ledger_.cpu - seen);
  }

  void book_process(const Trace::Process& process) {
    const double cpu = process.ending.cpu_seconds();
    ledger_.cpu += cpu;
    ledger_.kernel += process.ending.system_seconds;

    // A child's time stands under its own name, if it is this program, and is otherwise not this profile's concern.
    book_idle(process.ending.wall_seconds - cpu - process.children_seconds,
              process.queued_seconds + run_.trace.watcher_seconds);
  }

  [[nodiscard]] EntryKind kind_of(const profile::Profile::Sample& sample) const {
    const std::vector<profile::Profile::Index>& stack = recorded_.stacks[sample.stack];
    const auto inner = std::span(stack).first(recorded_.users_frame(stack));
    if (std::ranges::any_of(inner,
                            [&](profile::Profile::Index location) { return recorded_.function_at(location).is_hook; }))
      return EntryKind::hooks;
    if (recorded_.function_at(stack[0]).module == 0) return EntryKind::seen;
    return recorded_.runtime_of(stack) == profile::Profile::Runtime::mpi ? EntryKind::mpi : EntryKind::library;
  }

  [[nodiscard]] std::string part_of(const profile::Profile::Sample& sample, EntryKind kind) const {
    const profile::Profile::Part& who = recorded_.parts[sample.part];
    if (kind == EntryKind::mpi) return Trace::Process{.id = who.pid.value_or(0), .rank = who.rank}.title();
    const std::vector<profile::Profile::Index>& stack = recorded_.stacks[sample.stack];
    const std::size_t frame = kind == EntryKind::hooks ? recorded_.users_frame(stack) : 0;
    if (frame == stack.size()) return "";
    const std::optional<profile::Profile::Index> entry =
        kind == EntryKind::library ? recorded_.library_entry(stack) : std::nullopt;
    const profile::Profile::Index index = entry.value_or(recorded_.locations[stack[frame]].function.value_or(0));
    if (kind == EntryKind::library) return short_name(recorded_.written_name(index));
    std::string name = short_name(recorded_.names.at(index).text());
    if (kind != EntryKind::hooks) return name;
    if (calls_[index] > 0) return fmt::format("{}, {}", name, counted(calls_[index], "call"));
    return fmt::format("{} in {}", name, recorded_.modules[recorded_.functions[index].module]);
  }

  /// What gmon.out holds, as far as the recording bears it out: on a busy machine the timer of -pg can run fast.
  [[nodiscard]] double seconds_seen(double in_program, double all) const {
    if (in_program <= 0) return 0;
    const double room = ledger_.cpu - (all - in_program) * std::min(1.0, ledger_.cpu / all);
    const bool leaves_too_little = ledger_.sampled > room + 2 * ledger_.error_seconds();
    return std::min({leaves_too_little ? room : ledger_.sampled, ledger_.cpu, 1.25 * in_program + 0.1});
  }

  /// The rest is scaled so that the whole is the CPU time.
  void book_samples() {
    // gmon.out speaks of the named program's processes alone.
    std::vector<profile::Profile::Sample> samples = recorded_.samples;
    std::erase_if(samples, [&](const profile::Profile::Sample& sample) {
      const auto is_in_program = [&](profile::Profile::Index location) {
        return recorded_.function_at(location).module == 0;
      };
      return recorded_.is_unseen(sample) ||
             (std::ranges::none_of(recorded_.stacks[sample.stack], is_in_program) &&
              std::ranges::count(run_.trace.processes, recorded_.parts[sample.part].pid, &Trace::Process::id) == 0);
    });
    double in_program = 0;
    double all = 0;
    for (const profile::Profile::Sample& sample : samples) {
      ledger_.ticks += static_cast<std::uint64_t>(sample.ticks);
      all += sample.weight / recorded_.rate;
      if (sample.ticks > 0)
        ledger_.heaviest_tick =
            std::max(ledger_.heaviest_tick, (sample.weight / recorded_.rate - sample.kernel_seconds) / sample.ticks);
      if (recorded_.function_at(recorded_.stacks[sample.stack][0]).module == 0)
        in_program += sample.weight / recorded_.rate;
    }
    const double seen = seconds_seen(in_program, all);
    const double outside_scale = all > in_program ? std::min(1.0, (ledger_.cpu - seen) / (all - in_program)) : 0;
    double booked = 0;
    for (const profile::Profile::Sample& sample : samples) {
      const EntryKind kind = kind_of(sample);
      const profile::Profile::Index module = recorded_.function_at(recorded_.stacks[sample.stack][0]).module;
      const double seconds = sample.weight / recorded_.rate * (module == 0 ? seen / in_program : outside_scale);
      const std::string part = part_of(sample, kind);
      book(kind, seconds, part, recorded_.modules[module]);
      booked += seconds;
      if (kind == EntryKind::seen) kernel_in_rows_[part] += std::min(seconds, sample.kernel_seconds);
    }
    book(EntryKind::seen, 0);
    book(EntryKind::unsampled, ledger_.cpu - booked);
  }

  const RunRecord& run_;
  const profile::Profile& recorded_;
  std::vector<std::uint64_t> calls_ = profile::totals_of(recorded_).calls;
  Ledger ledger_;
  std::map<std::pair<EntryKind, std::string>, Tally> accounts_;

  Tally kernel_in_rows_;
};

}  // namespace

std::vector<Ledger::Part> largest_parts(const Tally& tally, std::size_t most) {
  std::vector<Ledger::Part> parts;
  for (const auto& [name, seconds] : tally) {
    if (seconds > 0) parts.push_back({name, seconds});
  }
  std::ranges::stable_sort(parts, std::greater(), &Ledger::Part::seconds);
  parts.resize(std::min(parts.size(), most));
  return parts;
}

Ledger make_ledger(const RunRecord& run, const profile::Profile& recorded, double sampled_seconds) {
  return LedgerBuilder(run, recorded).make(sampled_seconds);
}

std::vector<Ledger::Part> causes_of_hook_time(const profile::Totals& totals,
                                              const std::function<std::string(std::size_t)>& name_of, double seconds) {
  Tally tally;
  for (std::size_t i = 0; totals.all_calls > 0 && i < totals.calls.size(); ++i) {
    const std::uint64_t calls =
        totals.calls[i] + (totals.recursive_calls.contains(i) ? totals.recursive_calls.at(i) : 0);
    const double share = static_cast<double>(calls) / totals.all_calls;
    if (share >= 0.02) tally[fmt::format("{}, {}", name_of(i), counted(calls, "call"))] += seconds * share;
  }
  return largest_parts(tally, 4);
}

}  // namespace fprofdoctor::record
