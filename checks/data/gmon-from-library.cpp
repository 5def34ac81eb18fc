#include "binary/image.hpp"
#include "binary/library_routines.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/neighbours.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::gmon_from_library {

namespace {

constexpr const char* mechanism = "A DLL that is linked with -pg profiles itself, and writes to the same file.";

Fix into_the_program() { return {"Build the DLL without -pg, or link its objects into the program, and run again"}; }

Outcome judge(const Facts& facts) {
  const Sign dll = sign_of(facts, Trait::has_profiled_dll);
  if (dll && complaint_of(facts, {Symptom::empty_report, Symptom::wrong_names, Symptom::no_time})) {
    if (!binary::is_library_name(profiler_call(facts).value.program))
      return shown_by(*dll, {.summary = "gmon.out is the profile of a DLL, which overwrote the program's",
                             .evidence = {mechanism},
                             .fixes = {into_the_program()}});
    return shown_by(
        *dll,
        {.summary = "Windows loaded the DLL at another address than its own, so gprof cannot match the profile to it",
         .fixes = {{"Link the DLL's objects into a program when you profile them"}, repair_fix()}});
  }
  const auto& fits = facts.need<gprof::Fits>();
  const std::optional<std::size_t> foreign = fits.first(gprof::Fit::Kind::foreign);
  if (!foreign)
    return fits.any_usable() ? passed("the program itself wrote the profile") : skipped("the profile is damaged");
  const auto& neighbours = facts.need<Neighbours>();
  if (!neighbours.writer || !neighbours.writer_is_library) return passed("no library nearby fits the profile");

  const std::string library = neighbours.writer->filename().string();
  const gprof::GmonFile& file = facts.need<gprof::GmonFiles>().files[*foreign];
  return Finding{
      .summary = fmt::format("{} is the profile of {}, which overwrote the program's", file.name(), library),
      .evidence = {fmt::format("It covers {}, which fits {} and not {}.", range_text(file.gmon.range()), library,
                               facts.need<binary::Image>().name()),
                   mechanism},
      .fixes = {{fmt::format("Build {} without -pg, or link its objects into the program, and run again", library)},
                {fmt::format("Read it as the profile of {}", library), {use_executable(*neighbours.writer)}}}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .effect = Effect::foreign_profile,
          .triage = {.explains = {{Symptom::empty_report, usual},
                                  {Symptom::wrong_names, sometimes},
                                  {Symptom::no_time, common},
                                  {Symptom::routines_missing, sometimes},
                                  {Symptom::vague, common}},
                     .cause = "gmon.out is the profile of a DLL, and holds the addresses to which Windows moved it",
                     .test = {"Was the DLL linked with -pg?", "If so, this is it"},
                     .fix = into_the_program(),
                     .needs = {Trait::has_profiled_dll}}};
}

}  // namespace fprofdoctor::checks::gmon_from_library
