#include "analysis/findings.hpp"
#include "formats/machine_code.hpp"
#include "model/check.hpp"
#include "model/probe.hpp"

namespace fprofdoctor::checks::calls_lost {

namespace {

Outcome judge(const Facts& facts) {
  const auto& truth = facts.need<Totals>();
  const auto& image = facts.need<Image>();
  const auto& map = facts.need<CodeMap>();
  const auto& found = facts.need<Instrumentation>();
  if (found.compiled == Known::no) return skipped("no routine counts its calls");
  if (!found.sites_known) return unknown("this program's code cannot be read for calls");
  if (facts.need<Profiles>().first_damaged() != nullptr) return skipped("the profile is damaged");

  // Other routines without calls are fine: main, and whatever a library or a new thread calls.
  std::vector<std::size_t> lost;
  for (const Address site : found.hook == "__fentry__" ? std::span(found.sites) : std::span<const Address>()) {
    const std::optional<std::size_t> index =
        pushes_host_link_before(image, site) ? map.index_at(site - 1) : std::nullopt;
    if (index && truth.calls[*index] == 0 && (truth.samples[*index] > 0 || has_known_answer(facts)))
      lost.push_back(*index);
  }
  if (lost.empty()) return passed("no routine loses its calls");

  std::ranges::stable_sort(lost, std::greater(), [&](std::size_t i) { return truth.samples[i]; });
  const double samples = samples_in(facts, lost);
  const bool material =
      has_known_answer(facts) ? has_word(facts.setup().compile_flags, "-mfentry") : truth.is_material(samples);
  return Finding{
      .severity = warning_if(material),
      .summary = "Calls to contained procedures are not counted, so their callers get none of their time",
      .evidence = {fmt::format("No call is recorded to {}{}.", routine_names(facts, lost),
                               has_known_answer(facts) ? "" : ", with " + truth.share(samples) + " of the time"),
                   "With -mfentry, the default of some compilers, a procedure that uses its host's "
                   "variables hides its caller."},
      .fixes = {{"Add -mno-fentry", {add_flag("-mno-fentry")}}},
      .reproduction = Changes{add_flag("-mfentry")}};
}

}  // namespace

Rule rule() { return {.judge = judge, .effect = Effect::misleading_rows}; }

}  // namespace fprofdoctor::checks::calls_lost
