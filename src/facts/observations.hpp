// Each of these answers from the best source at hand, so that one rule judges a program, a run and a post.
#pragma once

#include <span>

#include "facts/facts.hpp"
#include "facts/observed.hpp"

namespace fprofdoctor::facts {

Platform platform_of(const Facts& facts);
/// "app", or "The program".
std::string program_title(const Facts& facts);
/// For a command: the program's file, or "app".
std::string program_file(const Facts& facts);
/// The same, as a shell would start it: "./app".
std::string program_to_run(const Facts& facts);

// These throw MissingFact where nothing is known.
PgSteps pg_steps(const Facts& facts);
Observed<Ending> ending_of_run(const Facts& facts);
Yield yield_of(const Facts& facts);
PrintedTable printed_table(const Facts& facts);
Observed<ColumnSum> column_sum(const Facts& facts);
Observed<record::Ledger> times_of(const Facts& facts);
/// Whether the user's code was compiled with -g.
Observed<bool> debug_flag(const Facts& facts);

/// A table that has time in its rows, where there is no profile to read.
std::optional<PrintedTable> timed_table(const Facts& facts);
/// What the build's tools or the run have printed.
std::vector<Observed<toolchain::Message>> messages_of(const Facts& facts, toolchain::Message::Kind kind);
/// The first of them.
Sign message_of(const Facts& facts, toolchain::Message::Kind kind);
/// The flags of the build, where it cannot be tried.
std::span<const FlagList> flag_lists(const Facts& facts);
/// The first of them that passes the test.
std::optional<Observed<std::string>> flag_where(const Facts& facts, Step step, bool (*test)(std::string_view flag));
Observed<LibraryUse> library_use(const Facts& facts);
/// The last command by which a text reads a profile. Empty if there is none.
Observed<toolchain::ProfilerCall> profiler_call(const Facts& facts);
/// The programs that a text builds or runs.
Strings programs_shown(const Facts& facts);
/// Names that a compiler has made up, where there is no program to list them.
Strings symbols_shown(const Facts& facts);
Sign sign_of(const Facts& facts, Trait trait);
/// Those of a post, or what --symptom stands for.
Complaints complaints_of(const Facts& facts);
/// The first of these that a text states. Files are judged by what they hold, whatever is said of them.
Sign complaint_of(const Facts& facts, std::initializer_list<Symptom> symptoms);

/// The same evidence, for something that it only suggests.
inline Source as_a_guess(Source source) { return {Confidence::possible, std::move(source.evidence)}; }
/// A text that shows no sign of a fault does not rule it out.
inline Outcome passed_unless_text(const Facts& facts, const std::string& reason) {
  return facts.find<Account>() != nullptr ? skipped("the text does not show it") : passed(reason);
}
/// For the finding that restates a symptom: what is only said of it proves nothing.
Severity severity_of(const Facts& facts, Symptom symptom);
/// For a fact that is neither so nor otherwise: unknown if its source says why, and else skipped.
inline Outcome undecided(const Source& source, const char* if_not_shown) {
  return source.evidence.empty() ? skipped(if_not_shown) : unknown(source.evidence[0]);
}
/// The finding, with this source's evidence before its own, and no surer than it.
Finding shown_by(const Source& source, Finding finding);

}  // namespace fprofdoctor::facts
