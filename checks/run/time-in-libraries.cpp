#include <map>

#include "base/short_name.hpp"
#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/library_routines.hpp"
#include "binary/naming.hpp"
#include "checks/rule.hpp"
#include "checks/shared/static_links.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"
#include "profile/totals.hpp"
#include "record/ledger.hpp"
#include "record/make_ledger.hpp"
#include "record/recording.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::time_in_libraries {

namespace {

/// The libraries that may have the time, the likeliest first.
Strings suspects_of(const Facts& facts, const binary::Image& image, bool calls_intrinsics) {
  Strings suspects = own_libraries(facts);
  const bool is_numerical =
      std::ranges::any_of(image.imports, binary::is_numerical_library_routine, &binary::Import::name);
  for (const std::string& name : image.libraries) {
    if (is_numerical && !binary::is_runtime_library(name) && !binary::is_mpi_library(name)) add_once(suspects, name);
  }
  if (calls_intrinsics) suspects.emplace_back("libgfortran");
  return suspects;
}

Outcome judge_from_imports(const Facts& facts, const binary::Image& image) {
  Strings routines;
  bool fortran = false;
  const auto add = [&](std::string_view symbol) {
    const std::string intrinsic = binary::intrinsic_of(symbol);
    add_once(routines, intrinsic.empty() ? binary::source_name(symbol, {}).name : intrinsic);
    fortran = fortran || symbol.starts_with("_gfortran");
  };
  const auto* totals = facts.find<profile::Totals>();
  for (const std::size_t stub : routines_where(
           facts, [](const binary::Routine& routine) { return routine.kind == binary::Routine::Kind::stub; })) {
    const std::string_view symbol = facts.need<binary::CodeMap>().routines[stub].symbol;
    if (totals != nullptr && totals->samples[stub] > 0 && !symbol.empty() && !contains(symbol, "mcount")) add(symbol);
  }
  for (const binary::Import& import : image.imports) {
    if (binary::can_be_costly(import.name)) add(import.name);
  }
  const Strings own = own_libraries(facts);
  Strings evidence;
  if (!own.empty())
    evidence.push_back(fmt::format("Your own code in {} gets no rows, even if it was compiled with -pg.", listed(own)));
  if (!routines.empty())
    evidence.push_back(
        fmt::format("It calls {}. Time spent there is in no row, and not in the total.", listed(routines, 6)));
  if (evidence.empty()) return passed("the program calls no costly routine in a shared library");
  return Finding{.severity = Severity::note,
                 .confidence = Confidence::possible,
                 .summary = "gprof does not see time in shared libraries, and this program uses some",
                 .evidence = evidence,
                 .fixes = static_link_fixes(facts, suspects_of(facts, image, fortran)),
                 .wants_a_run = true};
}

/// "solver.f90:88, INDEX, 71% of the CPU time."
Strings costliest_lines(const Facts& facts, double cpu_seconds) {
  const auto* recording = facts.find<record::Recording>();
  if (recording == nullptr) return {};
  const profile::Profile& recorded = recording->profile;
  std::map<std::string, double> by_line;
  for (const auto& [index, seconds] : profile::seconds_by_stack(recorded)) {
    const std::vector<profile::Profile::Index>& stack = recorded.stacks[index];
    const std::size_t frame = recorded.users_frame(stack);
    const std::optional<profile::Profile::Index> entry = recorded.library_entry(stack);
    if (!entry || frame == stack.size() || recorded.function_at(stack[0]).module == 0 ||
        recorded.functions[*entry].is_hook || recorded.runtime_of(stack) == profile::Profile::Runtime::mpi)
      continue;
    const profile::Profile::Location& call = recorded.locations[stack[frame]];
    const std::string place = call.line
                                  ? fmt::format("{}:{}", base_name(recorded.files[call.line->file]), call.line->number)
                                  : short_name(recorded.names.at(call.function.value_or(0)).name, 40);
    by_line[fmt::format("{}, {}", place, short_name(recorded.written_name(*entry), 40))] += seconds;
  }
  Strings lines;
  for (const record::Ledger::Part& part : record::largest_parts(by_line, 3)) {
    if (part.seconds >= 0.02 * cpu_seconds)
      lines.push_back(
          fmt::format("{}, {} of the CPU time.", part.name, percent(std::min(part.seconds, cpu_seconds), cpu_seconds)));
  }
  return lines;
}

Outcome judge_from_ticks(const Facts& facts, const record::Ledger& ledger) {
  const double seconds = ledger.seconds_of(record::Ledger::Kind::library);
  if (!ledger.exceeds(seconds, 0.03)) return passed(fmt::format("{:.2f} s is in shared libraries", seconds));
  Finding finding{.severity = warning_if(ledger.exceeds(seconds, 0.1)),
                  .summary = fmt::format("{} of the CPU time is in shared libraries, which gprof does not see",
                                         percent(seconds, ledger.cpu)),
                  .evidence = costliest_lines(facts, ledger.cpu),
                  .share = seconds / ledger.cpu};
  Strings suspects;
  for (const record::Ledger::Entry& entry : ledger.entries) {
    if (entry.kind != record::Ledger::Kind::library || entry.seconds < 0.1 * seconds) continue;
    finding.evidence.push_back(
        fmt::format("{} has {:.2f} s ({}).", entry.name, entry.seconds, parts_text(entry.parts)));
    suspects.push_back(entry.name);
  }
  finding.evidence.push_back(
      fmt::format("gprof's \"100%\" is {:.2f} s of the {:.2f} s of CPU time.", ledger.sampled, ledger.cpu));
  finding.fixes = static_link_fixes(facts, suspects);
  const auto largest = std::ranges::find(ledger.entries, record::Ledger::Kind::library, &record::Ledger::Entry::kind);
  if (starts_with_any(largest->name, {"libgomp", "libomp", "libiomp"})) {
    finding.evidence.push_back(fmt::format(
        "Time in {} is threads that wait for each other at full speed. Linking it statically would not cure that.",
        largest->name));
    finding.fixes = {{"Let waiting threads sleep", {set_variable("OMP_WAIT_POLICY", "passive")}},
                     {"Profile with one thread", {set_variable("OMP_NUM_THREADS", "1")}}};
  }
  return finding;
}

/// Without ticks, only the size of the gap is known.
std::optional<Finding> from_gap(const Facts& facts, const record::Ledger& ledger, const Outcome& imports) {
  const double gap =
      ledger.cpu - ledger.kernel - ledger.sampled - record::seconds_per_hooked_call * calls_counted(facts);
  if (facts.find<gprof::GmonFiles>() == nullptr || facts.need<binary::Image>().is_static() || gap < 0.15 ||
      gap < 0.4 * ledger.cpu)
    return std::nullopt;
  const auto& processes = facts.need<record::RunRecord>().trace.processes;
  if (!processes.empty() && (processes[0].ignored_timer || processes[0].blocked_timer)) return std::nullopt;
  // A runner's own work is in the gap too.
  if (!facts.setup().runner.empty() && !imports.finding) return std::nullopt;
  Finding finding = imports.finding.value_or(Finding{.fixes = static_link_fixes(facts, {})});
  finding.severity = Severity::warning;
  finding.confidence = Confidence::likely;
  finding.share = gap / ledger.cpu;
  finding.summary = fmt::format("{} of the CPU time is not in the profile, probably because it is in shared libraries",
                                percent(gap, ledger.cpu));
  finding.evidence.push_back(
      fmt::format("The run took {:.2f} s of CPU time, and gmon.out holds {:.2f} s. Where the rest went could not be "
                  "seen, since {}.",
                  ledger.cpu, ledger.sampled, ledger.blind_because));
  return finding;
}

Outcome judge(const Facts& facts) {
  const binary::Image& image = need_profiled_program(facts);
  const auto* ledger = facts.find<record::Ledger>();
  if (ledger != nullptr && ledger->saw_ticks()) return judge_from_ticks(facts, *ledger);
  Outcome imports = judge_from_imports(facts, image);
  const std::optional<Finding> gap = ledger != nullptr ? from_gap(facts, *ledger, imports) : std::nullopt;
  return gap ? *gap : imports;
}

Finding from_text(const Facts& /*facts*/) {
  return {
      .severity = Severity::note,
      .summary = "gprof does not see time in shared libraries, where intrinsics such as INDEX are",
      .fixes = {
          {"For Fortran's intrinsics, link with -static-libgfortran", {add_flag("-static-libgfortran", Step::link)}},
          {"For every library, link with -static; it is unsafe with OpenMP", {add_flag("-static", Step::link)}}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text, .qualifies_profile = true}; }

}  // namespace fprofdoctor::checks::time_in_libraries
