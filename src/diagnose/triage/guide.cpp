#include "diagnose/triage/guide.hpp"

#include <algorithm>

#include "diagnose/triage/odds.hpp"

namespace fprofdoctor::diagnose {

namespace {

constexpr std::string_view opening = R"(# From a symptom to its cause

    fprofdoctor check --symptom empty-report app gmon.out

This checks the files, and puts what explains the symptom first. With a post, or with no file at all, it gives the three
likeliest causes that the facts allow. Below are the causes of each symptom, the commonest first, each with a test that needs
no fprofdoctor. `app` stands for your program. `fprofdoctor explain symptoms` prints this page from the checks themselves.
)";

std::string entry_of(const checks::Check& check) {
  const checks::Triage& triage = check.rule.triage;
  const std::string action = fmt::format(fmt::runtime(triage.test.action), fmt::arg("app", "app"),
                                         fmt::arg("run", "./app"), fmt::arg("grep", "grep"));
  return fmt::format("- {} ([{}](../checks/{}/{}.md)).\n  {} {}.\n", triage.cause, check.id, check.area, check.id,
                     triage.test.is_question() ? action : "Run `" + action + "`.", triage.test.reading);
}

}  // namespace

std::string symptom_guide() {
  std::string page(opening);
  for (const NamedSymptom& symptom : named_symptoms()) {
    const auto weight = [complaints = symptom.complaints()](const checks::Check* check) {
      return weight_of(check->rule.triage, complaints);
    };
    std::vector<const checks::Check*> causes;
    for (const checks::Check& check : checks::all_checks()) causes.push_back(&check);
    std::ranges::stable_sort(causes, std::greater(), weight);
    page += fmt::format("\n## {}: {}\n\n", symptom.name, symptom.title);
    for (const checks::Check* check : at_most(8, causes)) page += weight(check) > 0 ? entry_of(*check) : "";
  }
  return page;
}

}  // namespace fprofdoctor::diagnose
