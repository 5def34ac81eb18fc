#include "record/make_ledger.hpp"

#include "binary/library_routines.hpp"
#include "host/obstacle.hpp"
#include "host/tracer.hpp"
#include "profile/profile.hpp"
#include "record/tick_profile.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

namespace {

using EntryKind = Ledger::Kind;
using Tally = std::map<std::string, double>;

std::vector<Ledger::Part> largest_parts(const Tally& tally, std::size_t most) {
  std::vector<Ledger::Part> parts;
  for (const auto& [name, seconds] : tally) {
    if (seconds > 0) parts.push_back({name, seconds});
  }
  std::ranges::stable_sort(parts, std::greater(), &Ledger::Part::seconds);
  parts.resize(std::min(parts.size(), most));
  return parts;
}

/// The CPU time that a process's ticks stand for. A healthy timer runs a little fast or slow, so its ticks divide all
/// of it. One that falls far short does not.
double seconds_covered(const Trace::Process& process) {
  const double cpu = process.ending.cpu_seconds();
  const double at_face_value = 0.01 * static_cast<double>(process.ticks);
  return at_face_value < 0.6 * cpu - 0.03 || process.ticks == 0 ? at_face_value : cpu;
}

class LedgerBuilder {
 public:
  LedgerBuilder(const RunRecord& run, const profile::Profile& ticks, bool uses_mpi)
      : run_(run), ticks_(ticks), uses_mpi_(uses_mpi) {}

  Ledger make(double sampled) && {
    ledger_.wall = run_.execution.wall_seconds;
    ledger_.sampled = sampled;
    if (run_.trace.traced()) {
      for (const Trace::Process& process : run_.trace.processes) book_process(process);
      for (const profile::Profile::Sample& sample : ticks_.samples) book_sample(sample);
    } else {
      book_without_ticks();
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

  void book_without_ticks() {
    ledger_.cpu = run_.execution.cpu_seconds();
    ledger_.kernel = run_.execution.system_seconds;
    ledger_.blind_because = text_of(*run_.trace.untraced);
    // Windows samples by the clock, and so can count more than the CPU time.
    const double seen = std::min(ledger_.sampled, ledger_.cpu);
    book(EntryKind::seen, seen);
    book(EntryKind::unsampled, ledger_.cpu - seen);
    book_idle(ledger_.wall - ledger_.cpu, run_.trace.processes.empty() ? 0 : run_.trace.processes[0].queued_seconds);
  }

  void book_process(const Trace::Process& process) {
    const double cpu = process.ending.cpu_seconds();
    ledger_.cpu += cpu;
    ledger_.kernel += process.ending.system_seconds;
    ledger_.ticks += process.ticks;
    book(EntryKind::seen, 0);
    book(EntryKind::unsampled, cpu - seconds_covered(process));
    // A child's time stands under its own name, if it is this program, and is otherwise not this profile's concern.
    book_idle(process.ending.wall_seconds - cpu - process.children_seconds,
              process.queued_seconds + run_.trace.watcher_seconds);
  }

  void book_sample(const profile::Profile::Sample& sample) {
    const Trace::Process& process = run_.trace.processes[ticks_.parts[sample.part].process];
    const double seconds = seconds_covered(process) * sample.weight / static_cast<double>(process.ticks);
    const profile::Profile::Index index = *ticks_.location_of(sample).function;
    const profile::Profile::Function& function = ticks_.functions[index];
    const std::string& module = ticks_.modules[function.module];
    const std::string name = ticks_.names.at(index).text();
    if (function.is_hook) {
      book(EntryKind::hooks, seconds);
    } else if (function.module == 0) {
      const bool counted = !process.ignored_timer && ledger_.sampled > 0;
      book(counted ? EntryKind::seen : EntryKind::unsampled, seconds, name);
      if (counted && !name.empty()) kernel_in_rows_[name] += sample.kernel_seconds;
    } else if (binary::is_mpi_library(module) ||
               (uses_mpi_ && (module == kernel_helper_name || binary::is_way_to_wait(function.symbol)))) {
      book(EntryKind::mpi, seconds, process.title());
    } else {
      const std::string intrinsic = binary::intrinsic_of(function.symbol);
      const std::string part = function.symbol.empty() ? "code with no symbol" : name;
      book(EntryKind::library, seconds, intrinsic.empty() ? part : fmt::format("{} ({})", intrinsic, part), module);
    }
  }

  const RunRecord& run_;
  const profile::Profile& ticks_;
  bool uses_mpi_;
  Ledger ledger_;
  std::map<std::pair<EntryKind, std::string>, Tally> accounts_;

  Tally kernel_in_rows_;
};

}  // namespace

Ledger make_ledger(const RunRecord& run, const binary::Module& program, double sampled_seconds) {
  return LedgerBuilder(run, tick_profile(run.trace, program), uses_mpi(program.image())).make(sampled_seconds);
}

std::vector<Ledger::Part> causes_of_hook_time(const profile::Totals& totals,
                                              const std::function<std::string(std::size_t)>& name_of, double seconds) {
  Tally tally;
  for (std::size_t i = 0; totals.all_calls > 0 && i < totals.calls.size(); ++i) {
    const std::uint64_t calls = totals.calls[i] + totals.recursive_calls[i];
    const double share = static_cast<double>(calls) / totals.all_calls;
    if (share >= 0.02) tally[fmt::format("{}, {}", name_of(i), counted(calls, "call"))] += seconds * share;
  }
  return largest_parts(tally, 4);
}

}  // namespace fprofdoctor::record
