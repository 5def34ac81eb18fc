#include "base/shell.hpp"
#include "binary/code.hpp"
#include "binary/debug_info.hpp"
#include "binary/demangle.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::mangled_names {

namespace {

std::string summary_for(std::size_t routines) {
  return fmt::format("A profiler will show {} under names that are in no source file", counted(routines, "routine"));
}

Fix reading_fix(const Facts& facts) {
  if (platform_of(facts).language != Language::fortran)
    return {"Pipe the report through c++filt, which translates the names"};
  return {
      "Read __m_MOD_f and m_mp_f_ as the routine f of the module m; a contained procedure has its host's name in it "
      "too"};
}

Finding finding_for_symbols(const Facts& facts, const Strings& symbols) {
  Finding finding{.severity = Severity::note,
                  .summary = summary_for(symbols.size()),
                  .fixes = {{"With the program, the doctor traces each to its file and line, and says what keeps a "
                             "profiler from the source",
                             {run_command({"fprofdoctor", "check", program_file(facts), "--lines"})}},
                            reading_fix(facts)}};
  for (const std::string& symbol : symbols) {
    const bool may_hide_host = contains(symbol, "_mp_") && sign_of(facts, Trait::has_hidden_routines);
    finding.evidence.push_back(
        fmt::format("{} is {}{}", symbol, binary::demangle(symbol).value_or(binary::Demangled()).source.text(),
                    may_hide_host ? "; for a contained procedure, Intel joins the module's name and the host's" : ""));
  }
  return finding;
}

Outcome judge(const Facts& facts) {
  need_users_code(facts);
  // In a linker's message, such a name is no news.
  if (const Strings symbols = symbols_shown(facts); !symbols.empty() && !message_of(facts, MessageKind::undefined_name))
    return finding_for_symbols(facts, symbols);
  if (facts.need<binary::Naming>().language != Language::fortran)
    return passed("profilers translate C++ names themselves");
  std::map<Address, const binary::Scope*> declared;
  if (const auto* scopes = facts.find<binary::Scopes>()) {
    for (const binary::Scope& scope : scopes->scopes) {
      if (scope.inline_depth == 0) declared[scope.ranges[0].start] = &scope;
    }
  }
  // A reader can guess solve_ and __solver_MOD_relax. Those are listed only for a source view, and last.
  const auto is_obscure = [](const binary::Routine& routine) {
    return contains_any(routine.symbol, {".", "_IP_", "_mp_", "_QF", "$"});
  };
  std::vector<std::size_t> routines = routines_where(facts, [&](const binary::Routine& routine) {
    return routine.users && routine.kind == binary::Routine::Kind::named &&
           (is_obscure(routine) || (facts.setup().wants_lines && binary::demangle(routine.symbol)));
  });
  if (routines.empty()) return passed("the symbols are the routines' own names, or close to them");
  const auto& map = facts.need<binary::CodeMap>();
  std::ranges::stable_partition(routines, [&](std::size_t i) { return is_obscure(map.routines[i]); });

  const std::string program = program_file(facts);
  Finding finding{
      .severity = Severity::note,
      .summary = summary_for(routines.size()),
      .fixes = {
          {"Pipe its report through: fprofdoctor demangle -e " + shell_word(program),
           {run_command({"fprofdoctor", "demangle", "-e", program, std::string(map.routines[routines[0]].symbol)})}}}};
  finding.location = location_of(facts, map.routines[routines[0]]);
  for (const std::size_t i : at_most(50, routines)) {
    const binary::Routine& routine = map.routines[i];
    const auto scope = declared.find(routine.range.start);
    const bool placed = scope != declared.end() && scope->second->line > 0;
    finding.evidence.push_back(
        fmt::format("{} is {}{}", routine.symbol, name_in(facts, routine),
                    placed ? fmt::format(", at {}:{}", base_name(scope->second->file), scope->second->line) : ""));
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .triage = {.explains = {{Symptom::unreadable_names, usual},
                                  {Symptom::no_source, if_shown},
                                  {Symptom::wrong_names, if_shown},
                                  {Symptom::strange_rows, if_shown}},
                     .cause = "The profiler prints the linker's names for the routines, and not those of the source",
                     .test = {"Do the names start with _Z, or have _MOD_, _mp_ or _IP_ in them?", "If so, this is it"},
                     .fix_for = reading_fix}};
}

}  // namespace fprofdoctor::checks::mangled_names
