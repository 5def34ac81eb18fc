#include <algorithm>
#include <set>

#include "binary/runtime_code.hpp"
#include "facts/observations.hpp"
#include "posts/readers.hpp"

namespace fprofdoctor::posts {

namespace {

using project::BuildCommand;

bool is_program_link(const BuildCommand& command) { return command.links && !has_word(command.words, "-shared"); }
bool is_compile(const BuildCommand& command) { return command.compiles; }

struct StepSeen : Observed<Known> {
  std::size_t line = 0;
};

StepSeen step_in_commands(const project::BuildScript& script, bool (*is_of_step)(const BuildCommand&),
                          const char* verb) {
  const BuildCommand* bare = nullptr;
  for (const BuildCommand& command : script.commands) {
    if (!is_of_step(command)) continue;
    if (command.has_pg()) return {{Known::yes, source_of(command)}};
    if (bare == nullptr || command.uncertain) bare = &command;
  }
  if (bare == nullptr) return {{Known::unknown, {}}};
  if (bare->uncertain) {
    return {{Known::unknown,
             {.evidence = {fmt::format("part of {} is known only when the build runs; pipe in a dry run: {}",
                                       bare->place(), script.dry_run())}}}};
  }
  Source source = source_of(*bare);
  if (bare->made_up) source.evidence = {fmt::format("{} {} without -pg.", bare->place(), verb)};
  if (bare->flags_shown != project::FlagsShown::all && bare->line == 0)
    source.evidence.emplace_back("It may still be given on the command line.");
  if (bare->flags_shown == project::FlagsShown::seldom) source.confidence = Confidence::possible;
  return {{Known::no, source}, bare->line};
}

/// A command outweighs what is said of it, unless it was changed afterwards.
void add_claim(StepSeen& step, Known claimed, const std::optional<Prose::Hit>& hit) {
  if (!hit) return;
  const bool is_later_change = step.value == Known::no && step.line > 0 && hit->clause->line > step.line &&
                               has_term(hit->clause->words, "changed-later");
  if (step.value == Known::unknown || is_later_change) step = {{claimed, hit->source}};
}

/// A file that is also compiled with -pg belongs to another configuration, and a one-step build to another program.
Observed<Known> every_unit_has_it(const project::BuildScript& script) {
  std::set<std::string_view> profiled;
  bool shows_flags = false;
  for (const BuildCommand& command : script.commands) {
    if (command.has_pg()) profiled.insert(command.sources.begin(), command.sources.end());
    shows_flags =
        shows_flags || (command.compiles && command.has_pg() && command.flags_shown == project::FlagsShown::all);
  }
  if (!shows_flags) return {Known::unknown};
  const auto left_out = std::ranges::find_if(script.commands, [&](const BuildCommand& command) {
    return command.compiles && !command.links && !command.has_pg() &&
           (command.sources.empty() || !profiled.contains(command.sources[0]));
  });
  if (left_out == script.commands.end()) return {Known::yes};
  if (left_out->uncertain) return {Known::unknown};
  Source source = source_of(*left_out);
  source.evidence.push_back(
      fmt::format("It compiles {} without -pg.", left_out->sources.empty() ? "its files" : listed(left_out->sources)));
  return {Known::no, source};
}

/// What the tools have printed outweighs the commands, which may be an earlier attempt.
void add_what_tools_prove(const Account& account, PgSteps& steps) {
  // These have no caller that gprof could count, and lines have no calls.
  const auto should_have_calls = [](const gprof::FlatRow& row) {
    return row.name != "main" && !binary::is_runtime_symbol(row.name) && !contains_any(row.name, {" @ ", "omp_"});
  };
  const auto has_calls = [](const gprof::FlatRow& row) { return row.calls.has_value(); };
  const std::vector<gprof::FlatRow> no_rows;
  const std::vector<gprof::FlatRow>& rows = account.table ? account.table->flat.rows : no_rows;
  const auto* no_graph = find_message(account, Message::Kind::no_call_graph);
  if (account.yield.written.value == Known::yes) steps.linked = account.yield.written;
  if (no_graph != nullptr) steps.linked = {Known::yes, no_graph->source};

  if (std::ranges::any_of(rows, has_calls)) {
    steps.compiled = {Known::yes, account.table->source};
  } else if (steps.compiled.value == Known::unknown && no_graph != nullptr) {
    steps.compiled = {Known::no, no_graph->source};
  } else if (steps.compiled.value == Known::unknown && std::ranges::any_of(rows, should_have_calls)) {
    steps.compiled = {Known::no,
                      account.table->source + Source{.evidence = {"The calls column is blank in every row."}}};
  }
  const auto* hook = find_message(account, Message::Kind::undefined_hook);
  if (hook == nullptr) return;
  steps.compiled = {Known::yes, hook->source};
  // Elsewhere, a C library that has the hook at all has it whatever the link's flags.
  const bool needs_flag = account.platform.is_windows() || contains(hook->value.subject, "monstartup");
  if (steps.linked.value == Known::unknown && needs_flag) steps.linked = {Known::no, hook->source};
}

}  // namespace

void read_pg_steps(const Post& post, Account& account) {
  const Prose& prose = post.prose;
  StepSeen compiled = step_in_commands(post.script, is_compile, "compiles");
  StepSeen linked = step_in_commands(post.script, is_program_link, "links");
  const std::optional<Prose::Hit> named = prose.describes("pg");
  const bool commands_lack_it = compiled.value != Known::yes && linked.value != Known::yes;
  // A log about something else, such as a failed link, need not be meant for gprof.
  if (commands_lack_it && !named && !post.script.is_build_file &&
      (account.profiler != "gprof" || (!account.complaints.empty() && !prose.mentions("gprof"))))
    compiled = linked = {{Known::unknown, {}}};
  if (named) {
    add_claim(linked, Known::no, prose.states("pg-not-at-link"));
    add_claim(compiled, Known::no, prose.states("pg-not-at-compile"));
    for (const char* name : {"pg-at-both", "pg-at-link"}) add_claim(linked, Known::yes, prose.describes(name));
    for (const char* name : {"pg-at-both", "pg-at-compile"}) add_claim(compiled, Known::yes, prose.describes(name));
    if (linked.value == Known::no) add_claim(compiled, Known::yes, named);
    if (const auto setting = prose.states("pg-for-the-compiler");
        setting && linked.value == Known::unknown && account.complaints.contains(Symptom::no_file))
      linked = {{Known::no, as_a_guess(setting->source) + Source{.evidence = {"That need not reach the link."}}}};
  }
  account.pg = {{compiled.value, compiled.source}, {linked.value, linked.source}, every_unit_has_it(post.script)};
  add_what_tools_prove(account, account.pg);
}

}  // namespace fprofdoctor::posts
