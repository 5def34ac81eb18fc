#include "analysis/findings.hpp"

#include <set>

#include "analysis/ledger.hpp"
#include "analysis/naming.hpp"
#include "formats/names.hpp"
#include "formats/runtime_code.hpp"
#include "model/probe.hpp"

namespace fprofdoctor {

const Image& need_program(const Facts& facts) {
  const auto& image = facts.need<Image>();
  if (image.format == Format::macho) not_applicable("macOS does not support -pg");
  if (image.is_library) not_applicable("this is a library, not a program");
  return image;
}

const Image& need_profiled_program(const Facts& facts) {
  need_users_code(facts);
  const Image& image = need_program(facts);
  if (facts.need<Instrumentation>().linked == Known::no) not_applicable("the program was not linked with -pg");
  return image;
}

bool lacks_program(const Facts& facts) {
  return facts.find<CompilerChoice>() == nullptr && facts.find<Image>() == nullptr;
}

void skip_if_foreign(const Facts& facts) {
  if (const auto* fits = facts.find<Fits>(); fits != nullptr && fits->first(Fit::Kind::foreign))
    not_applicable("the profile is not this program's");
}

const Run& need_users_run(const Facts& facts) {
  need_users_code(facts);
  const auto& run = facts.need<Run>();
  if (facts.need<Instrumentation>().linked == Known::no) not_applicable("the program was not linked with -pg");
  if (run.execution.ending == Execution::Ending::not_started) not_applicable("the program did not start");
  return run;
}

const Watch& need_trace(const Facts& facts) {
  const Watch& watch = need_users_run(facts).watch;
  if (!watch.traced()) not_known("it could not be seen, since " + text_of(*watch.untraced));
  return watch;
}

Words rescued_files(const Run& run) {
  Words names;
  for (const Path& file : run.rescued) names.push_back(file.string());
  return names.empty()
             ? names
             : Words{fmt::format("This time, the doctor has saved what would be lost, as {}.", listed(names, 3))};
}

std::string parts_text(const std::vector<Ledger::Part>& parts, std::size_t most) {
  Words words;
  for (const Ledger::Part& part : parts) {
    if (part.seconds >= 0.05 * parts[0].seconds) words.push_back(fmt::format("{}: {:.2f} s", part.name, part.seconds));
  }
  words.resize(std::min(words.size(), most));
  return join(words, "; ");
}

std::vector<std::size_t> routines_where(const Facts& facts, const std::function<bool(const Routine&)>& test) {
  const std::vector<Routine>& routines = facts.need<CodeMap>().routines;
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < routines.size(); ++i) {
    if (test(routines[i])) found.push_back(i);
  }
  if (const auto* truth = found.size() > 1 ? facts.find<Totals>() : nullptr) {
    std::ranges::stable_sort(found, std::greater(), [&](std::size_t i) { return truth->samples[i]; });
  }
  return found;
}

bool is_written_by_user(const Routine& routine) {
  const std::string part = split_symbol(routine.symbol).part;
  return routine.users && routine.kind == Routine::Kind::named && (part.empty() || part == openmp_region) &&
         !contains_any(routine.symbol, {"_GLOBAL__", "get_pc_thunk", "__cxx_global"}) &&
         !ends_with_any(routine.unit, {".s", ".S", ".asm"}) &&
         !starts_with_any(routine.symbol, {"_ZT", "__ZT", "__clang_call"});
}

Words files_of(const Facts& facts, const std::vector<std::size_t>& routines) {
  const auto& map = facts.need<CodeMap>();
  std::set<std::string_view> files;
  for (const std::size_t i : routines) {
    if (source_language(map.routines[i].unit)) files.insert(base_name(map.routines[i].unit));
  }
  if (!files.empty()) return {files.begin(), files.end()};
  for (const std::string_view file : facts.need<Image>().listed_files) {
    if (source_language(file) && !is_runtime_unit({.name = std::string(file)})) files.insert(base_name(file));
  }
  for (const Routine& routine : map.routines) files.erase(base_name(routine.unit));
  return files.size() == 1 ? Words{files.begin(), files.end()} : Words();
}

Words objects_where(const Facts& facts, bool (*test)(const LinkInput&)) {
  Words names;
  for (const LinkInput& input : facts.need<LinkInputs>().inputs) {
    if (input.is_kernel_module) not_applicable(input.name + " is a kernel module, which gprof cannot profile");
    if (input.is_object && input.has_code && !input.optimised_at_link && test(input)) names.push_back(input.name);
  }
  return names;
}

Words lapses_of(const Facts& facts, std::initializer_list<DebugInfo::Lapse::Kind> kinds) {
  Words lines;
  std::size_t count = 0;
  for (const DebugInfo::Lapse& lapse : facts.need<DebugInfo>().lapses) {
    if (std::ranges::find(kinds, lapse.kind) == kinds.end() || ++count > 6) continue;
    lines.push_back(fmt::format("{} {}{}.", lapse.file, lapse.what,
                                lapse.routines > 0 ? " (" + counted(lapse.routines, "routine") + ")" : ""));
  }
  if (count > lines.size()) lines.push_back(fmt::format("So it is with {} more.", count - lines.size()));
  return lines;
}

std::string routine_names(const Facts& facts, const std::vector<std::size_t>& routines) {
  constexpr std::size_t named = 4;
  Words names(routines.size());
  for (std::size_t i = 0; i < std::min(routines.size(), named); ++i)
    names[i] = name_in(facts, facts.need<CodeMap>().routines[routines[i]]);
  return listed(names, named);
}

double samples_in(const Facts& facts, const std::vector<std::size_t>& routines) {
  double samples = 0;
  if (const auto* truth = facts.find<Totals>()) {
    for (const std::size_t routine : routines) samples += truth->samples[routine];
  }
  return samples;
}

bool counts_against_user(const Facts& facts, const Routine& routine) {
  const auto* known = facts.find<KnownAnswer>();
  if (known == nullptr) return true;
  return !users_flags(facts.setup()).empty() && !split_symbol(routine.symbol).part.empty() && routine.users &&
         !contains(routine.symbol, known->hazard);
}

std::string_view reason_text(Transfer::Reason reason) {
  switch (reason) {
    case Transfer::Reason::dropped_name:
      return "gprof skips local routines whose symbol has a dot or a dollar sign, and charges the routine before them.";
    case Transfer::Reason::no_symbol: return "That code has no symbol, so gprof charges the routine before it.";
    case Transfer::Reason::stub:
      return "Jumps into shared libraries have no symbols, so gprof charges the routine before them.";
    case Transfer::Reason::bucket_edge:
      return "gprof rounds addresses differently from the program that counted them, which crosses the edge of a "
             "routine.";
    case Transfer::Reason::local_function: break;
  }
  return "In a Windows program, gprof gives the calls of a PRIVATE, contained or static routine to the public routine "
         "before it.";
}

double calls_counted(const Facts& facts) {
  const auto* totals = facts.find<Totals>();
  return totals != nullptr ? totals->all_calls : 0;
}

std::vector<Ledger::Part> hook_time_by_routine(const Facts& facts, double seconds) {
  const auto name_of = [&](std::size_t routine) { return name_in(facts, facts.need<CodeMap>().routines[routine]); };
  return causes_of_hook_time(facts.need<Totals>(), name_of, seconds);
}

}  // namespace fprofdoctor
