#include "facts/questions.hpp"

#include <set>

#include "binary/demangle.hpp"
#include "binary/library_routines.hpp"
#include "binary/machine_code.hpp"
#include "binary/ownership.hpp"
#include "binary/platforms.hpp"
#include "binary/runtime_code.hpp"
#include "facts/tools.hpp"
#include "gprof/gmon/fit.hpp"
#include "host/execution.hpp"
#include "host/obstacle.hpp"
#include "host/tracer.hpp"
#include "profile/totals.hpp"
#include "record/make_ledger.hpp"
#include "record/recording.hpp"

namespace fprofdoctor::facts {

const binary::Image& need_program(const Facts& facts) {
  const auto& image = facts.need<binary::Image>();
  if (image.format == binary::Format::macho) not_applicable("macOS does not support -pg");
  if (image.is_library) not_applicable("this is a library, not a program");
  return image;
}

const binary::Image& need_profiled_program(const Facts& facts) {
  need_users_code(facts);
  const binary::Image& image = need_program(facts);
  if (facts.need<binary::Instrumentation>().linked == binary::Known::no)
    not_applicable("the program was not linked with -pg");
  return image;
}

bool lacks_program(const Facts& facts) {
  return facts.find<CompilerChoice>() == nullptr && facts.find<binary::Image>() == nullptr;
}

bool is_sampled_from_outside(const Facts& facts) {
  const auto* image = facts.find<binary::Image>();
  if (image == nullptr || !binary::is_bare_metal(*image)) return false;
  const auto* profiles = facts.find<gprof::GmonFiles>();
  return profiles != nullptr && profiles->arcs() == 0 &&
         facts.need<binary::Instrumentation>().compiled == binary::Known::no;
}

void skip_if_foreign(const Facts& facts) {
  if (const auto* fits = facts.find<gprof::Fits>(); fits != nullptr && fits->first(gprof::Fit::Kind::foreign))
    not_applicable("the profile is not this program's");
}

const binary::LibrarySearch* other_libraries(const Facts& facts) {
  const auto& image = facts.need<binary::Image>();
  // Most programs are spared the search.
  if (image.format != binary::Format::elf || std::ranges::all_of(image.libraries, binary::is_runtime_library))
    return nullptr;
  return facts.find<binary::LibrarySearch>();
}

Strings own_libraries(const Facts& facts) {
  Strings names;
  if (const binary::LibrarySearch* search = other_libraries(facts)) {
    for (const binary::LibrarySearch::Library& library : search->libraries) {
      if (library.is_own) names.push_back(library.name);
    }
  }
  return names;
}

const record::RunRecord& need_users_run(const Facts& facts) {
  need_users_code(facts);
  const auto& run = facts.need<record::RunRecord>();
  if (facts.need<binary::Instrumentation>().linked == binary::Known::no)
    not_applicable("the program was not linked with -pg");
  if (run.execution.ending == host::Execution::Ending::not_started) not_applicable("the program did not start");
  return run;
}

const record::Trace& need_trace(const Facts& facts) {
  const record::Trace& trace = need_users_run(facts).trace;
  if (!trace.traced()) not_known("it could not be seen, since " + text_of(*trace.untraced));
  if (trace.polled) not_known("Windows offers no way to watch the timer or the scheduler");
  return trace;
}

Sign silent_overflow(const Facts& facts) {
  const record::RunRecord& run = need_users_run(facts);
  const auto& image = facts.need<binary::Image>();
  if (!run.written.empty() || run.blocked_by || !run.trace.saw_events() ||
      run.execution.ending != host::Execution::Ending::exited || !run.trace.processes[0].replaced_by.empty() ||
      std::ranges::any_of(Choices{"_exit", "_Exit", "quick_exit"},
                          [&](std::string_view name) { return image.import(name) != nullptr; }))
    return std::nullopt;
  const auto& map = facts.need<binary::CodeMap>();
  std::uint64_t sites = 0;
  binary::for_each_call(image, [&](Address /*end*/, const binary::Branch& call) {
    const std::optional<std::size_t> callee = call.target ? map.index_at(*call.target) : std::nullopt;
    if (callee && map.routines[*callee].hooked && map.routines[*callee].range.start == call.target) ++sites;
  });
  // Two entries for each 100 bytes of code in older versions, and three today.
  const std::uint64_t code =
      map.routines.empty() ? 0 : map.routines.back().range.end - map.routines.front().range.start;
  const std::uint64_t room = std::clamp<std::uint64_t>(code / 50, 50, 1U << 20U);
  if (sites < room) return std::nullopt;
  return Source{
      Confidence::likely,
      {fmt::format("It ended normally and wrote nothing. It has {} places that make calls, and room for about {}.",
                   with_commas(sites), with_commas(room))}};
}

Strings rescued_files(const record::RunRecord& run) {
  Strings names;
  for (const Path& file : run.rescued) names.push_back(file.string());
  return names.empty()
             ? names
             : Strings{fmt::format("This time, the doctor has saved what would be lost, as {}.", listed(names, 3))};
}

Strings saved_run(const Facts& facts) {
  const auto* recording = facts.find<record::Recording>();
  if (recording == nullptr || recording->file.empty() || recording->profile.samples.empty()) return {};
  return {fmt::format("The run is not lost: all of its CPU time is saved in {}.", recording->file.string())};
}

bool calls_moncontrol(const Facts& facts) {
  const auto& image = facts.need<binary::Image>();
  const binary::Symbol* linked_in = image.is_static() ? image.symbol("moncontrol") : nullptr;
  if (linked_in == nullptr) return image.import("moncontrol") != nullptr;
  return std::ranges::any_of(facts.need<binary::CodeMap>().routines, [&](const binary::Routine& routine) {
    return routine.users && binary::find_call_to(image, routine.range, linked_in->address);
  });
}

std::string parts_text(const std::vector<record::Ledger::Part>& parts, std::size_t most) {
  Strings words;
  for (const record::Ledger::Part& part : parts) {
    if (part.seconds >= 0.05 * parts[0].seconds) words.push_back(fmt::format("{}: {:.2f} s", part.name, part.seconds));
  }
  words.resize(std::min(words.size(), most));
  return join(words, "; ");
}

std::vector<std::size_t> routines_where(const Facts& facts, const std::function<bool(const binary::Routine&)>& test) {
  const std::vector<binary::Routine>& routines = facts.need<binary::CodeMap>().routines;
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < routines.size(); ++i) {
    if (test(routines[i])) found.push_back(i);
  }
  if (const auto* totals = found.size() > 1 ? facts.find<profile::Totals>() : nullptr) {
    std::ranges::stable_sort(found, std::greater(), [&](std::size_t i) { return totals->samples[i]; });
  }
  return found;
}

bool is_written_by_user(const binary::Routine& routine) {
  const binary::SymbolParts parts = binary::split_symbol(routine.symbol);
  return routine.users && routine.kind == binary::Routine::Kind::named &&
         (parts.is_whole() || parts.kind == binary::SymbolParts::Kind::openmp_region) &&
         !contains_any(routine.symbol, {"_GLOBAL__", "get_pc_thunk", "__cxx_global"}) &&
         !ends_with_any(routine.unit, {".s", ".S", ".asm"}) &&
         !starts_with_any(routine.symbol, {"_ZT", "__ZT", "__clang_call"});
}

std::optional<Address> profiled_start(const Facts& facts) {
  const auto* fits = facts.find<gprof::Fits>();
  const std::optional<std::size_t> file = fits != nullptr ? fits->first(gprof::Fit::Kind::exact) : std::nullopt;
  if (!file) return std::nullopt;
  return facts.need<gprof::GmonFiles>().files[*file].gmon.range().start;
}

std::vector<std::size_t> routines_below_range(const Facts& facts) {
  const std::optional<Address> start = profiled_start(facts);
  if (!start || facts.need<binary::Instrumentation>().starts_by_hand || is_sampled_from_outside(facts)) return {};
  return routines_where(facts, [&](const binary::Routine& routine) {
    return routine.range.end <= *start && is_written_by_user(routine) && binary::is_users_own(routine) &&
           !contains(routine.symbol, "__static_initialization");
  });
}

Strings files_of(const Facts& facts, const std::vector<std::size_t>& routines) {
  const auto& map = facts.need<binary::CodeMap>();
  std::set<std::string_view> files;
  for (const std::size_t i : routines) {
    if (source_language(map.routines[i].unit)) files.insert(base_name(map.routines[i].unit));
  }
  if (!files.empty()) return {files.begin(), files.end()};
  files = binary::listed_sources(facts.need<binary::Image>());
  for (const binary::Routine& routine : map.routines) files.erase(base_name(routine.unit));
  return files.size() == 1 ? Strings{files.begin(), files.end()} : Strings();
}

Strings objects_where(const Facts& facts, bool (*test)(const binary::LinkInput&)) {
  Strings names;
  for (const binary::LinkInput& input : facts.need<binary::LinkInputs>().inputs) {
    if (input.is_kernel_module) not_applicable(input.name + " is a kernel module, which gprof cannot profile");
    if (input.is_object && input.has_code && !input.optimised_at_link && test(input)) names.push_back(input.name);
  }
  return names;
}

Strings debug_gaps_of(const Facts& facts, std::initializer_list<binary::DebugInfo::Gap::Kind> kinds) {
  Strings lines;
  std::size_t count = 0;
  for (const binary::DebugInfo::Gap& gap : facts.need<binary::DebugInfo>().gaps) {
    if (std::ranges::find(kinds, gap.kind) == kinds.end() || ++count > 6) continue;
    lines.push_back(fmt::format("{} {}{}.", gap.file, gap.what,
                                gap.routines > 0 ? " (" + counted(gap.routines, "routine") + ")" : ""));
  }
  if (count > lines.size()) lines.push_back(fmt::format("So it is with {} more.", count - lines.size()));
  return lines;
}

std::string routine_names(const Facts& facts, const std::vector<std::size_t>& routines) {
  constexpr std::size_t named = 4;
  Strings names(routines.size());
  for (std::size_t i = 0; i < std::min(routines.size(), named); ++i)
    names[i] = name_in(facts, facts.need<binary::CodeMap>().routines[routines[i]]);
  return listed(names, named);
}

Location location_of(const Facts& facts, const binary::Routine& routine) {
  Location location{.function = binary::source_name(routine, facts.need<binary::Naming>()).name};
  const auto* all = routine.has_debug_info ? facts.find<binary::AllScopes>() : nullptr;
  for (std::size_t i = 0; all != nullptr && i < all->scopes.size() && location.file.empty(); ++i) {
    const binary::Scope& scope = all->scopes[i];
    if (scope.inline_depth == 0 && scope.ranges[0].start == routine.range.start)
      location = {scope.file, scope.line, location.function};
  }
  return location;
}

double samples_in(const Facts& facts, const std::vector<std::size_t>& routines) {
  double samples = 0;
  if (const auto* totals = facts.find<profile::Totals>()) {
    for (const std::size_t routine : routines) samples += totals->samples[routine];
  }
  return samples;
}

bool counts_against_user(const Facts& facts, const binary::Routine& routine) {
  const auto* known = facts.find<toolchain::KnownAnswer>();
  if (known == nullptr) return true;
  return !users_flags(facts.setup()).empty() && !binary::split_symbol(routine.symbol).is_whole() && routine.users &&
         !contains(routine.symbol, known->hazard);
}

std::string_view reason_text(gprof::Transfer::Reason reason) {
  switch (reason) {
    case gprof::Transfer::Reason::dropped_name:
      return "gprof skips local routines whose symbol has a dot or a dollar sign, and charges the routine before them.";
    case gprof::Transfer::Reason::no_symbol: return "That code has no symbol, so gprof charges the routine before it.";
    case gprof::Transfer::Reason::stub:
      return "Jumps into shared libraries have no symbols, so gprof charges the routine before them.";
    case gprof::Transfer::Reason::bucket_edge:
      return "gprof rounds addresses differently from the program that counted them, which crosses the edge of a "
             "routine.";
    case gprof::Transfer::Reason::label: return "gprof takes a label inside a routine for the start of another.";
    case gprof::Transfer::Reason::local_function: break;
  }
  return "In a Windows program, gprof gives the calls of a PRIVATE, contained or static routine to the public routine "
         "before it.";
}

const gprof::FlatRow* row_with_time(const gprof::FlatTable& flat, Choices names) {
  const auto found = std::ranges::find_if(flat.rows, [&](const gprof::FlatRow& row) {
    return row.percent > 0 && is_one_of(row.name.substr(0, row.name.find_first_of(" (")), names);
  });
  return found == flat.rows.end() ? nullptr : &*found;
}

bool is_garbled_count(const Facts& facts, const gprof::FlatRow& row) {
  const std::uint64_t count = row.calls.value_or(0);
  return count >> 32U != 0 && ((count & 0xffffffffU) < 1000000 || platform_of(facts).is_windows());
}

double calls_counted(const Facts& facts) {
  const auto* totals = facts.find<profile::Totals>();
  return totals != nullptr ? totals->all_calls : 0;
}

std::vector<record::Ledger::Part> hook_time_by_routine(const Facts& facts, double seconds) {
  if (const auto* ledger = facts.find<record::Ledger>()) {
    const auto measured = std::ranges::find(ledger->entries, record::Ledger::Kind::hooks, &record::Ledger::Entry::kind);
    if (measured != ledger->entries.end()) return measured->parts;
  }
  const auto name_of = [&](std::size_t routine) {
    return name_in(facts, facts.need<binary::CodeMap>().routines[routine]);
  };
  return record::causes_of_hook_time(facts.need<profile::Totals>(), name_of, seconds);
}

}  // namespace fprofdoctor::facts
