#include "base/shell.hpp"
#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/machine_code.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"
#include "profile/totals.hpp"

namespace fprofdoctor::checks::calls_lost {

namespace {

/// 64-bit Windows has no other way to call the hook.
std::vector<Fix> fixes_for(const binary::Image& image) {
  if (image.format != binary::Format::pe) return {{"Add -mno-fentry", {add_flag("-mno-fentry")}}};
  return {{"On Windows, record a run, which has the true callers: fprofdoctor profile " +
           shell_word(image.name(), Shell::cmd) + " --run"},
          {"Move the procedure out of its host into a module, and pass it what it uses"}};
}

Outcome judge(const Facts& facts) {
  const auto& totals = facts.need<profile::Totals>();
  const auto& image = facts.need<binary::Image>();
  const auto& map = facts.need<binary::CodeMap>();
  const auto& found = facts.need<binary::Instrumentation>();
  if (found.compiled == binary::Known::no) return skipped("no routine counts its calls");
  if (!found.sites_known) return unknown("this program's code cannot be read for calls");
  if (facts.need<gprof::GmonFiles>().first_damaged() != nullptr) return skipped("the profile is damaged");

  // Other routines without calls are fine: main, and whatever a library or a new thread calls.
  std::vector<std::size_t> lost;
  for (const Address site : found.hook == "__fentry__" ? std::span(found.sites) : std::span<const Address>()) {
    const std::optional<std::size_t> index =
        binary::pushes_host_link_before(image, site) ? map.index_at(site - 1) : std::nullopt;
    if (index && totals.calls[*index] == 0 && (totals.samples[*index] > 0 || has_known_answer(facts)))
      lost.push_back(*index);
  }
  if (lost.empty()) return passed("no routine loses its calls");

  std::ranges::stable_sort(lost, std::greater(), [&](std::size_t i) { return totals.samples[i]; });
  const double samples = samples_in(facts, lost);
  const bool material =
      has_known_answer(facts) ? has_word(facts.setup().compile_flags, "-mfentry") : totals.is_material(samples);
  return Finding{
      .severity = warning_if(material),
      .summary = "Calls to contained procedures are not counted, so their callers get none of their time",
      .evidence = {fmt::format("No call is recorded to {}{}.", routine_names(facts, lost),
                               has_known_answer(facts) ? "" : ", with " + totals.share(samples) + " of the time"),
                   "With -mfentry, the default of some compilers, a procedure that uses its host's "
                   "variables hides its caller."},
      .fixes = fixes_for(image),
      .location = location_of(facts, map.routines[lost[0]]),
      .reproduction = Changes{add_flag("-mfentry")}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .effect = Effect::misleading_rows,
          .triage = {.explains = {{Symptom::no_calls, rare}, {Symptom::wrong_callers, rare}},
                     .cause = "With -mfentry, calls to contained procedures are not counted",
                     .test = {"Are the routines without calls all contained procedures?", "If so, this is it"},
                     .fix = Fix{"Move the procedure out of its host into a module, or on Linux add -mno-fentry"},
                     .needs = {Trait::has_hidden_routines}}};
}

}  // namespace fprofdoctor::checks::calls_lost
