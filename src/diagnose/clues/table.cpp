#include <cmath>

#include "binary/runtime_code.hpp"
#include "diagnose/clues/clues.hpp"
#include "facts/clues.hpp"
#include "gprof/flat_table.hpp"
#include "posts/pasted.hpp"
#include "record/make_ledger.hpp"

namespace fprofdoctor::diagnose {

namespace {

const gprof::FlatRow* timed_row(const gprof::FlatTable& flat, Choices names) {
  const auto found = std::ranges::find_if(flat.rows, [&](const gprof::FlatRow& row) {
    return row.percent > 0 && is_one_of(row.name.substr(0, row.name.find(' ')), names);
  });
  return found == flat.rows.end() ? nullptr : &*found;
}

Clues::Clue graded(double percent, std::string evidence) {
  return {.evidence = {std::move(evidence)}, .severity = percent >= 5 ? Severity::warning : Severity::note};
}

void add_row_clues(const posts::Pasted& pasted, Clues& clues) {
  const gprof::FlatTable& flat = pasted.flat;
  if (const gprof::FlatRow* row =
          timed_row(flat, {"frame_dummy", "register_tm_clones", "deregister_tm_clones", "__do_global_dtors_aux",
                           "__gcc_deregister_frame", "__gcc_register_frame"})) {
    Clues::Clue clue = graded(row->percent, fmt::format("{} has {:.1f}% of the time. It is start-up code that takes no "
                                                        "time; gprof charges it for the routine after it.",
                                                        row->name, row->percent));
    clue.evidence.emplace_back(
        "That is a contained procedure, an OpenMP region or an optimised copy, whose symbol gprof drops.");
    clues.suspect(id::misattributed_time, clue);
  }
  if (const gprof::FlatRow* row = timed_row(flat, {"etext", "data_start"}))
    clues.suspect(id::gmon_mismatch,
                  {.evidence = {row->name + " has time, and it is not code: it marks the end of the program."}});
  if (const gprof::FlatRow* row = timed_row(flat, {"_init", "_fini"})) {
    clues.suspect(
        id::stub_time,
        graded(
            row->percent,
            fmt::format("{} has {:.1f}% of the time, and runs for none. The jumps into shared libraries come after it.",
                        row->name, row->percent)));
    clues.suspect(
        id::time_in_libraries,
        {.evidence = {"So many jumps mean much time inside the libraries, where intrinsics such as INDEX are.",
                      "To measure it: fprofdoctor check app --run"}});
  }

  double seconds = 0;
  double hook_percent = 0;
  double calls = 0;
  for (const gprof::FlatRow& row : flat.rows) {
    seconds += row.seconds;
    hook_percent += binary::is_hook_machinery(row.name) ? row.percent : 0;
    // Padding is small or a piece of an address, and leaves a small count in the low half.
    const std::uint64_t count = row.calls.value_or(0);
    const bool garbled = count >> 32U != 0 && (pasted.windows || (count & 0xffffffffU) < 1000000);
    if (garbled)
      clues.suspect(id::call_counts_garbled,
                    {.evidence = {fmt::format("{} has {}. Without the upper four bytes, that is {}.", row.name,
                                              counted(count, "call"), with_commas(count & 0xffffffffU))}});
    calls += garbled ? 0 : static_cast<double>(count);
  }
  const double estimate =
      100 * record::seconds_per_hooked_call * calls / (seconds + record::seconds_per_hooked_call * calls + 1e-9);
  if (hook_percent >= 2) {
    clues.suspect(id::profiling_overhead,
                  {.evidence = {fmt::format("mcount and its helpers, which count the calls, have {:.0f}% of the time.",
                                            hook_percent)},
                   .severity = hook_percent >= 10 ? Severity::warning : Severity::note});
  } else if (estimate >= 2 && calls > 1e6) {
    clues.suspect(
        id::profiling_overhead,
        {.evidence = {fmt::format("{} at 7 ns each are roughly {:.0f}% of the run.",
                                  counted(static_cast<std::uint64_t>(std::min(calls, 1e19)), "call"), estimate)}});
  }
}

void add_call_clues(const gprof::FlatTable& flat, Clues& clues) {
  const auto has_calls = [](const gprof::FlatRow& row) { return row.calls.has_value(); };
  // These have no caller that gprof could count, and lines have no calls.
  const auto should_have_calls = [](const gprof::FlatRow& row) {
    return row.name != "main" && !binary::is_runtime_symbol(row.name) && !contains_any(row.name, {" @ ", "omp_"});
  };
  if (std::ranges::any_of(flat.rows, has_calls)) {
    clues.cleared[id::pg_missing_at_compile] = "the report has call counts";
  } else if (std::ranges::any_of(flat.rows, should_have_calls)) {
    clues.suspect(id::pg_missing_at_compile,
                  {.evidence = {"The report has times, and its calls column is blank in every row."}});
  }
}

/// A post often shows only the top of the table. A whole one ends in rows without time, or in what main calls once.
bool seems_whole(const posts::Pasted& pasted) {
  const gprof::FlatTable& flat = pasted.flat;
  if (flat.has_gap || flat.from_call_graph) return false;
  if (flat.rows.back().percent == 0 || !flat.idle.empty() || flat.rows.size() >= 100 ||
      contains_any(pasted.text, {"the percentage of the total", "Call graph"}))
    return true;
  const bool fortran = std::ranges::any_of(flat.rows, [](const gprof::FlatRow& row) {
    return binary::is_users_fortran_symbol(row.name) || row.name.ends_with('_');
  });
  return !fortran && flat.rows.back().calls.value_or(0) <= 1 &&
         !contains_any(pasted.text, {"| head", "first rows", "first lines", "top of"});
}

void add_sum_clues(const posts::Pasted& pasted, Clues& clues) {
  const gprof::FlatTable& flat = pasted.flat;
  const double sum = flat.percent_sum();
  const double rounding = (flat.one_decimal ? 0.05 : 0.005) * static_cast<double>(flat.rows.size() + flat.idle.size());
  const double missing = std::abs(100 - sum);
  if (sum == 0) return;
  if (missing <= rounding + 0.5) {
    clues.cleared[id::percent_sum] =
        fmt::format("the percentages add up to {:.2f}, and rounding can explain {:.1f} points", sum, rounding);
  } else if (flat.from_call_graph || (sum < 100 && !seems_whole(pasted))) {
    clues.undecided[id::percent_sum] =
        fmt::format("the rows shown add up to {:.1f}, and the table seems to be cut short", sum);
  } else {
    Clues::Clue clue = graded(
        missing,
        fmt::format(
            "The {} add up to {:.2f}. The rounding of their figures can explain at most {:.1f} of the {:.1f} points.",
            counted(flat.rows.size() + flat.idle.size(), "row"), sum, rounding, missing));
    clue.evidence.emplace_back(
        "If this is the whole table, the rest is time that gprof gave to no routine. Shared libraries and mcount are "
        "never the cause.");
    clues.suspect(id::percent_sum, clue);
  }
}

}  // namespace

void add_table_clues(const posts::Pasted& pasted, Clues& clues) {
  const gprof::FlatTable& flat = pasted.flat;
  if (flat.rows.empty()) {
    if (flat.has_headings && !flat.has_gap)
      clues.suspect(id::empty_report, {.evidence = {"The text has gprof's headings, and no row under them."}});
    if (!flat.has_headings) return;
  }
  for (const CheckId id : {id::pg_missing, id::pg_missing_at_link, id::symbols_stripped, id::gmon_missing})
    clues.cleared[id] = "gprof printed a report";
  if (flat.rows.empty()) return;
  for (const CheckId id : {id::empty_report, id::aslr_enabled}) clues.cleared[id] = "the report has rows";
  add_row_clues(pasted, clues);
  add_call_clues(flat, clues);
  add_sum_clues(pasted, clues);

  const gprof::FlatRow& top = flat.rows[0];
  if (top.percent == 0) {
    if (!flat.from_call_graph) clues.suspect(id::no_samples, {.evidence = {"Every row has a time of zero."}});
    return;
  }
  clues.cleared[id::no_samples] = "the report has time";
  const double samples = 100 * top.seconds * 100 / top.percent;
  if (samples >= 100) clues.cleared[id::few_samples] = fmt::format("about {:.0f} samples", samples);
  if (samples < 100)
    clues.suspect(id::few_samples, {.evidence = {fmt::format("The whole profile is about {:.0f} samples.", samples)},
                                    .severity = samples < 19.5 ? Severity::warning : Severity::note});
}

}  // namespace fprofdoctor::diagnose
