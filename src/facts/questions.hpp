// Questions and phrases that several checks share.
#pragma once

#include <functional>

#include "base/short_name.hpp"
#include "binary/code.hpp"
#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "binary/link_inputs.hpp"
#include "binary/loader.hpp"
#include "binary/naming.hpp"
#include "facts/facts.hpp"
#include "facts/observations.hpp"
#include "gprof/model/distortion.hpp"
#include "record/ledger.hpp"
#include "record/run_record.hpp"
#include "record/trace.hpp"
#include "toolchain/probe.hpp"

namespace fprofdoctor::facts {

inline Severity warning_if(bool material) { return material ? Severity::warning : Severity::note; }

/// A program whose answer is known is short and full of hazards on purpose, and its files are not the user's.
inline bool has_known_answer(const Facts& facts) { return facts.find<toolchain::KnownAnswer>() != nullptr; }
inline void need_users_code(const Facts& facts) {
  if (has_known_answer(facts)) not_applicable("it depends on your code");
}
/// An executable, for the checks that mean nothing for a library.
const binary::Image& need_program(const Facts& facts);

/// The user's executable, if it was built to write a profile.
const binary::Image& need_profiled_program(const Facts& facts);
/// The user gave objects or profiles alone.
bool lacks_program(const Facts& facts);
/// Firmware without -pg, and a profile with no calls: a debug probe has made it.
bool is_sampled_from_outside(const Facts& facts);
/// Throws MissingFact if a profile is known to be another program's.
void skip_if_foreign(const Facts& facts);

/// Null unless the program needs a library that no compiler brings, and it can be looked for here.
const binary::LibrarySearch* other_libraries(const Facts& facts);
/// The names of the shared libraries that are the user's own.
Strings own_libraries(const Facts& facts);

/// The run of the user's program, if it was built to write a profile.
const record::RunRecord& need_users_run(const Facts& facts);
/// The same, if the run was also traced.
const record::Trace& need_trace(const Facts& facts);
/// Older glibc says nothing when its table of calls is full. Evidence, if a watched run ended well, wrote nothing, and
/// has more places that make calls than the table can be sure to hold.
Sign silent_overflow(const Facts& facts);
/// The profiles that a run without the doctor would have lost, as evidence.
Strings rescued_files(const record::RunRecord& run);
/// That the run is saved, and where, as evidence.
Strings saved_run(const Facts& facts);
/// Whether the user's code stops or restarts the profiling itself.
bool calls_moncontrol(const Facts& facts);
/// "INDEX: 0.31 s; EXP: 0.02 s"
std::string parts_text(const std::vector<record::Ledger::Part>& parts, std::size_t most = 3);

/// The routines that pass the test, hottest first if there is a profile.
std::vector<std::size_t> routines_where(const Facts& facts, const std::function<bool(const binary::Routine&)>& test);
/// One of the user's routines, and not code that a compiler makes up without hooks or lines.
bool is_written_by_user(const binary::Routine& routine);
/// Where the profiled range starts, by the first profile that fits.
std::optional<Address> profiled_start(const Facts& facts);
/// The routines of the user's that lie below the profiled range, hottest first. Empty without a profile that fits.
std::vector<std::size_t> routines_below_range(const Facts& facts);
/// The source files of these routines. Without debug information, they are known only by elimination.
Strings files_of(const Facts& facts, const std::vector<std::size_t>& routines);
/// The names of the given object files that pass the test and have code.
Strings objects_where(const Facts& facts, bool (*test)(const binary::LinkInput&));
/// The gaps of these kinds, as evidence.
Strings debug_gaps_of(const Facts& facts, std::initializer_list<binary::DebugInfo::Gap::Kind> kinds);
inline bool are_lines_wanted(const Facts& facts) {
  return facts.setup().wants_lines || complaint_of(facts, {Symptom::no_source});
}
/// A profile by routine needs no source, so a fault there is then only a note.
inline Severity if_lines_are_wanted(const Facts& facts, Severity severity) {
  return are_lines_wanted(facts) ? severity : Severity::note;
}
/// "a, b and 7 more", in source names.
std::string routine_names(const Facts& facts, const std::vector<std::size_t>& routines);
/// With its file and line, if the debug information has them.
Location location_of(const Facts& facts, const binary::Routine& routine);
/// Zero without a profile.
double samples_in(const Facts& facts, const std::vector<std::size_t>& routines);

/// On the probe, a misplaced routine is a fault only if the user's flags made it; otherwise it is a hazard that
/// depends on the user's code. Elsewhere always true.
bool counts_against_user(const Facts& facts, const binary::Routine& routine);

/// Why gprof misplaces it, in words.
std::string_view reason_text(gprof::Transfer::Reason reason);
inline Confidence confidence_of(const gprof::Distortion& distortion) {
  return distortion.confirmed ? Confidence::proven : Confidence::likely;
}

/// For messages: "solver::relax (OpenMP region)".
inline std::string name_in(const Facts& facts, const binary::Routine& routine) {
  binary::SourceName name = binary::source_name(routine, facts.need<binary::Naming>());
  name.name = short_name(name.name);
  return name.text();
}

/// The first of these routines that has time. Its arguments do not count.
const gprof::FlatRow* row_with_time(const gprof::FlatTable& flat, Choices names);
/// MinGW's padding is small or a piece of an address, and leaves a small count in the low half.
bool is_garbled_count(const Facts& facts, const gprof::FlatRow& row);
/// Zero without a profile.
double calls_counted(const Facts& facts);
std::vector<record::Ledger::Part> hook_time_by_routine(const Facts& facts, double seconds);

}  // namespace fprofdoctor::facts
