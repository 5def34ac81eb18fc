#include "binary/image.hpp"
#include "checks/shared/advice.hpp"

namespace fprofdoctor::checks::host_not_profiled {

namespace {

constexpr const char* headline =
    "The library runs inside another program, such as Python, where gprof cannot profile it";

Fix sampling_fix(const Facts& facts) {
  if (platform_of(facts).is_windows())
    return {"Call the library from a small driver program, and link its objects into that with -pg"};
  return {
      "Build the library with -g and without -pg, and put perf record before the command that starts the other "
      "program; or link its objects into a small driver program with -pg"};
}

Outcome judge(const Facts& facts) {
  const auto& image = facts.need<binary::Image>();
  const Sign host = sign_of(facts, Trait::has_host);
  if (!host) return passed("this is no library of an interpreter's");
  if (facts.need<binary::Instrumentation>().compiled != Known::yes) return passed("it was compiled without -pg");
  return shown_by(
      *host,
      {.summary = fmt::format("{} runs inside another program, where gprof cannot profile it", image.name()),
       .evidence = {"Only a program's own start-up code starts the profiling, and it covers no shared library."},
       .fixes = {{"Build it with -g and without -pg, and put fprofdoctor record -- before the command that loads it"},
                 sampling_fix(facts)}});
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .triage = {.explains = {{Symptom::no_file, usual},
                                  {Symptom::empty_report, usual},
                                  {Symptom::no_time, usual},
                                  {Symptom::no_names, usual},
                                  {Symptom::routines_missing, usual},
                                  {Symptom::vague, usual}},
                     .cause = headline,
                     .test = {"Is the program that you start an interpreter, which only loads your code?",
                              "If so, no flag on your library can help"},
                     .fix_for = sampling_fix,
                     .needs = {Trait::has_host}}};
}

}  // namespace fprofdoctor::checks::host_not_profiled
