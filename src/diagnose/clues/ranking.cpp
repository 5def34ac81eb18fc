#include "diagnose/clues/clues.hpp"
#include "facts/clues.hpp"
#include "posts/pasted.hpp"

namespace fprofdoctor::diagnose {

namespace {

struct Candidate {
  CheckId id;
  int score;  ///< 0 or less: it does not fit.
  std::string why;
};

constexpr int shown_directly = 100;

/// The best-ranked cause keeps its severity, and the runners-up become notes.
void rank(Clues& clues, CheckId symptom, std::vector<Candidate> candidates, const std::string& decider) {
  if (!clues.suspected.contains(symptom)) return;
  for (Candidate& candidate : candidates) {
    const auto known = clues.suspected.find(candidate.id);
    if (known != clues.suspected.end() && !known->second.runner_up && known->second.explains.empty()) {
      candidate.score += shown_directly;
    } else if (clues.cleared.contains(candidate.id)) {
      candidate.score = 0;
    }
  }
  std::erase_if(candidates, [](const Candidate& candidate) { return candidate.score <= 0; });
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  for (const Candidate& candidate : candidates) {
    const bool best = &candidate == candidates.data();
    const auto [entry, is_new] = clues.suspected.try_emplace(candidate.id);
    Clues::Clue& clue = entry->second;
    if (best) clues.suspected[symptom].explained_by = candidate.id;
    if (!is_new) continue;
    clue = {
        best && candidate.score >= 50 ? Confidence::likely : Confidence::possible, {candidate.why}, {}, symptom, !best};
    if (best) clue.evidence.push_back("To be sure: " + decider);
  }
}

}  // namespace

void rank_causes(const posts::Pasted& pasted, Clues& clues) {
  const std::string said = lower(pasted.text);
  const auto if_said = [&](Choices words, int score, int otherwise) {
    return contains_any(said, words) ? score : otherwise;
  };
  const std::string program = pasted.windows ? "app.exe" : "app";
  const std::string examine = fmt::format("fprofdoctor check {} gmon.out", program);
  const std::string trace = fmt::format("fprofdoctor check {} --run", program);
  const bool no_time = clues.suspected.contains(id::no_samples);
  const bool only_cygwin = contains(said, "cygwin") && !contains_any(said, {"mingw", "msys"});
  int moved = pasted.windows && !only_cygwin ? 80 : 0;
  if (!pasted.windows && !contains_any(said, {"linux", "ubuntu", "debian", "./"})) moved = 25;

  // Without "no time accumulated", the file has samples that gprof cannot place.
  rank(clues, id::empty_report,
       {{id::aslr_enabled, moved,
         pasted.windows ? "This is Windows, where MinGW has let programs be moved since 2021. It is the usual cause of "
                          "an empty report."
                        : "On Windows, this is the usual cause of an empty report."},
        {id::no_samples, no_time ? -shown_directly + 40 : 0, ""},
        {id::gmon_mismatch, no_time ? 10 : 30, "A gmon.out from another build or program gives an empty report too."},
        {id::gmon_from_library, pasted.windows ? if_said({".dll"}, 60, 15) : 0,
         "A DLL that is linked with -pg overwrites the program's gmon.out."},
        {id::gmon_relocated,
         pasted.windows ? 0 : if_said({"16.10", "17.04", "17.10", "stretch", "glibc 2.24", "glibc 2.26"}, 60, 5),
         "With glibc before 2.27, a position-independent program gives an empty report."}},
       examine);
  if (clues.suspected.contains(id::empty_report) && no_time &&
      clues.suspected[id::empty_report].explained_by != id::no_samples) {
    clues.suspected[id::no_samples].explained_by = clues.suspected[id::empty_report].explained_by;
  } else {
    rank(clues, id::no_samples,
         {{id::run_too_short, 30,
           "A run of under a hundredth of a second gives no samples. This is the commonest cause."},
          {id::time_in_libraries, if_said({"blas", "lapack", "mkl", "fftw", "shared lib", "matmul"}, 50, 20),
           "If the run is long, its time may all be in shared libraries."},
          {id::time_off_cpu, if_said({"sleep", "socket", "waiting"}, 50, 10),
           "If the run is long, it may be waiting and not computing."},
          {id::timer_disturbed, if_said({"sigprof", "setitimer", "sigprocmask"}, 60, 0),
           "The program may block or take the timer's signal."}},
         trace);
  }
  rank(clues, id::gmon_missing,
       {{id::pg_missing, 0, ""},
        {id::arc_limit, 0, ""},
        {id::gmon_unwritable, 0, ""},
        {id::runtime_library_mismatch, 0, ""},
        {id::profiling_runtime_missing, if_said({"musl", "alpine"}, 70, 0), "musl never writes gmon.out."},
        {id::pg_missing_at_link, 40, "The commonest cause: -pg is given when compiling, and not when linking."},
        {id::exit_skips_profile,
         if_said({"segmentation", "abort", "killed", "ctrl-c", "ctrl+c", "sigterm", "_exit", "time limit"}, 70, 30),
         "A program that crashes or is stopped writes no gmon.out."},
        {id::gmon_elsewhere, if_said({"chdir", "gmon_out_prefix", "administrator"}, 60, 10),
         "The file goes to the folder that the program is in when it ends."}},
       trace);
  rank(clues, id::gprof_unusable,
       {{id::wrapper_script, if_said({"libtool", "autotools", "automake", ".sh"}, 70, pasted.windows ? 0 : 30),
         "The file may be a script that starts the real program, as libtool makes."}},
       examine);
  if (contains(said, "gmon.out: not in executable format"))
    clues.suspected[id::gprof_unusable].evidence.emplace_back(
        "gprof was given gmon.out in the program's place. The order is: gprof app gmon.out");
  if (clues.suspected.contains(id::percent_sum)) {
    clues.suspect(
        id::local_symbols_stripped,
        {Confidence::possible,
         {"Time in nameless routines before the first named one gets no row. To account for every point: " + examine},
         {},
         id::percent_sum,
         true});
  }
  if (contains_any(said, {"never called", "never call", "not called"}) && !pasted.flat.rows.empty()) {
    clues.suspect(id::functions_folded,
                  {Confidence::possible,
                   {"A routine that is never called gets the time of an identical twin, when the build is optimised."},
                   {},
                   {},
                   true});
    if (pasted.windows)
      clues.suspect(
          id::misattributed_calls,
          {Confidence::possible,
           {"On Windows, it gets the calls of a PRIVATE or static routine after it. To tell which: " + examine},
           {},
           {},
           true});
  }
}

}  // namespace fprofdoctor::diagnose
