#include "analysis/ledger.hpp"

#include "analysis/findings.hpp"
#include "analysis/naming.hpp"
#include "formats/library_routines.hpp"
#include "formats/machine_code.hpp"
#include "formats/runtime_code.hpp"
#include "model/probe.hpp"

namespace fprofdoctor {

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

/// The part of the hook that does the counting has no exported name; it is what the hook calls.
bool is_called_by_hook(const Routine& routine, const MappedLibrary& library) {
  return std::ranges::any_of(library.map.routines, [&](const Routine& hook) {
    return hook.kind == Routine::Kind::named && is_hook_machinery(hook.symbol) &&
           find_call_to(library.binary, hook.range, routine.range.start);
  });
}

class Bookkeeper {
 public:
  Bookkeeper(const Facts& facts, const LibraryMapper& map_library)
      : facts_(facts), run_(facts.need<Run>()), map_library_(map_library) {}

  Ledger make() && {
    ledger_.wall = run_.execution.wall_seconds;
    if (const auto* profiles = facts_.find<Profiles>())
      ledger_.sampled = static_cast<double>(profiles->samples()) / profiles->files[0].gmon.rate;
    if (run_.watch.traced()) {
      for (const Watch::Process& process : run_.watch.processes) book_process(process);
    } else {
      book_without_ticks();
    }
    for (const auto& [key, parts] : accounts_) {
      Ledger::Entry entry{key.first, key.second, 0, largest_parts(parts, key.first == EntryKind::mpi ? 64 : 4)};
      for (const auto& [name, seconds] : parts) entry.seconds += seconds;
      std::erase_if(entry.parts, [](const Ledger::Part& part) { return part.name.empty(); });
      if (entry.kind == EntryKind::hooks) entry.parts = causes_of_hook_time(facts_, entry.seconds);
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
    ledger_.blind_because = run_.watch.untraced_because;
    // Windows samples by the clock, and so can count more than the CPU time.
    const double seen = std::min(ledger_.sampled, ledger_.cpu);
    book(EntryKind::seen, seen);
    book(EntryKind::unsampled, ledger_.cpu - seen);
    book_idle(ledger_.wall - ledger_.cpu, run_.watch.processes.empty() ? 0 : run_.watch.processes[0].queued_seconds);
  }

  void book_process(const Watch::Process& process) {
    const double cpu = process.ending.cpu_seconds();
    ledger_.cpu += cpu;
    ledger_.kernel += process.ending.system_seconds;
    ledger_.ticks += process.ticks;
    // A healthy timer runs a little fast or slow, so its ticks divide the CPU time. One that falls far short does not.
    const double at_face_value = 0.01 * static_cast<double>(process.ticks);
    const double covered = at_face_value < 0.6 * cpu - 0.03 || process.ticks == 0 ? at_face_value : cpu;
    const bool counted = !process.ignored_timer && ledger_.sampled > 0;
    book(EntryKind::seen, 0);
    book(EntryKind::unsampled, cpu - covered);
    for (const auto& [file, places] : process.ticks_in) {
      for (const auto& [offset, ticks] : places) {
        const double seconds = covered * static_cast<double>(ticks.count) / static_cast<double>(process.ticks);
        if (file.empty()) {
          book_in_program(offset, seconds, ticks.kernel_seconds, counted);
        } else {
          book_in_library(process, file, offset, seconds);
        }
      }
    }
    // A child's time stands under its own name, if it is this program, and is otherwise not this profile's concern.
    book_idle(process.ending.wall_seconds - cpu - process.children_seconds,
              process.queued_seconds + run_.watch.watcher_seconds);
  }

  void book_in_program(std::uint64_t offset, double seconds, double kernel_seconds, bool counted) {
    const auto& map = facts_.need<CodeMap>();
    const std::optional<std::size_t> index = map.index_at(facts_.need<Binary>().base + offset);
    const std::string name = index ? name_in(facts_, map.routines[*index]) : "";
    if (index && is_hook_machinery(map.routines[*index].symbol)) {
      book(EntryKind::hooks, seconds);
    } else if (counted) {
      book(EntryKind::seen, seconds, name);
      if (index) kernel_in_rows_[name] += kernel_seconds;
    } else {
      book(EntryKind::unsampled, seconds, name);
    }
  }

  void book_in_library(const Watch::Process& process, const std::string& file, std::uint64_t offset, double seconds) {
    const auto [entry, is_new] = libraries_.try_emplace(file);
    if (is_new && file.starts_with('/')) entry->second = map_library_(file);
    const MappedLibrary* library = entry->second.get();
    const std::optional<std::size_t> index =
        library != nullptr ? library->map.index_at(library->binary.base + offset) : std::nullopt;
    const Routine* routine = index ? &library->map.routines[*index] : nullptr;
    const std::string_view symbol = routine != nullptr ? routine->symbol : "";
    const std::string name = library != nullptr && !library->binary.own_name.empty() ? library->binary.own_name
                                                                                     : std::string(base_name(file));

    const bool in_c_library = routine != nullptr && starts_with_any(name, {"libc.", "libc-"});
    if (is_hook_machinery(symbol) || (in_c_library && symbol.empty() && is_called_by_hook(*routine, *library))) {
      book(EntryKind::hooks, seconds);
    } else if (is_mpi_library(name) ||
               (uses_mpi(facts_.need<Binary>()) && (file == "[vdso]" || is_way_to_wait(symbol)))) {
      book(EntryKind::mpi, seconds, process.title());
    } else {
      const std::string intrinsic = intrinsic_of(symbol);
      const std::string part = symbol.empty() ? "code with no symbol" : source_name(*routine, {}).text();
      book(EntryKind::library, seconds, intrinsic.empty() ? part : fmt::format("{} ({})", intrinsic, part), name);
    }
  }

  const Facts& facts_;
  const Run& run_;
  const LibraryMapper& map_library_;
  Ledger ledger_;
  std::map<std::pair<EntryKind, std::string>, Tally> accounts_;
  std::map<std::string, std::unique_ptr<MappedLibrary>> libraries_;
  Tally kernel_in_rows_;
};

}  // namespace

Ledger make_ledger(const Facts& facts, const LibraryMapper& map_library) {
  return Bookkeeper(facts, map_library).make();
}

double calls_counted(const Facts& facts) {
  double calls = 0;
  if (const auto* truth = facts.find<TrueProfile>()) {
    for (const TrueProfile::Call& call : truth->arcs) calls += static_cast<double>(call.count);
  }
  return calls;
}

std::vector<Ledger::Part> causes_of_hook_time(const Facts& facts, double seconds) {
  const double all = calls_counted(facts);
  Tally tally;
  for (std::size_t i = 0; all > 0 && i < facts.need<CodeMap>().routines.size(); ++i) {
    const std::uint64_t calls = facts.need<TrueProfile>().calls[i] + facts.need<TrueProfile>().recursive_calls[i];
    if (static_cast<double>(calls) < 0.02 * all) continue;
    tally[fmt::format("{}, {}", name_in(facts, facts.need<CodeMap>().routines[i]), counted(calls, "call"))] +=
        seconds * static_cast<double>(calls) / all;
  }
  return largest_parts(tally, 4);
}

}  // namespace fprofdoctor
