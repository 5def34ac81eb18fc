#include <set>

#include "checks/rule.hpp"
#include "diagnose/judge.hpp"
#include "findings/report.hpp"
#include "host/system.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

Outcome raises_error(const Facts& /*facts*/) { return Finding{.summary = "an error"}; }
Outcome raises_note(const Facts& /*facts*/) { return Finding{.severity = Severity::note, .summary = "a note"}; }
Outcome throws(const Facts& /*facts*/) { throw std::out_of_range("oops"); }
Outcome lacks_a_fact(const Facts& facts) { return passed(facts.need<System>().description); }

CheckId named(std::string_view name) { return CheckId::read(name); }

Check made_up(std::string_view id, Outcome (*judge)(const Facts&), const Strings& causes = {}) {
  Check check{named(id), "", "", {judge}};
  for (const std::string& cause : causes) check.rule.causes.push_back(named(cause));
  return check;
}

}  // namespace

TEST_CASE("a check that throws becomes a result, and the others still run") {
  const Judgement judgement =
      judge(GivenFacts(), {made_up("a", throws), made_up("b", lacks_a_fact), made_up("c", raises_error)});
  CHECK(judgement.doctor_faulted);
  CHECK(judgement.results[0].status == Status::unknown);
  CHECK(contains(judgement.results[0].reason, "oops"));
  CHECK(judgement.results[1].status == Status::skipped);
  CHECK(judgement.finding(named("c")) != nullptr);
}

TEST_CASE("symptoms follow their causes, and a note explains no error") {
  const Judgement judgement =
      judge(GivenFacts(), {made_up("remark", raises_note), made_up("symptom", raises_error, {"remark", "cause"}),
                           made_up("other", raises_error, {"remark"}), made_up("cause", raises_error)});
  Strings order;
  for (const Finding& finding : in_reading_order(judgement.findings))
    order.push_back(fmt::format("{}<{}", finding.id, finding.caused_by));
  CHECK(order == Strings{"other<", "cause<", "symptom<cause", "remark<"});
}

TEST_CASE("of two warnings, the one that spoils more of the time comes first") {
  const std::vector<Finding> ordered =
      in_reading_order({{.severity = Severity::warning, .share = 0.3, .id = named("less")},
                        {.severity = Severity::warning, .share = 0.9, .id = named("more")},
                        {.severity = Severity::error, .share = 0.1, .id = named("error")}});
  CHECK(fmt::format("{} {} {}", ordered[0].id, ordered[1].id, ordered[2].id) == "error more less");
}

TEST_CASE("a fault always has a cause that is a fault, however the findings are linked") {
  Dice dice(21);
  const Strings ids{"a", "b", "c", "d", "e"};
  for (int round = 0; round < 2000; ++round) {
    std::vector<Finding> findings;
    for (const std::string& id : ids)
      findings.push_back({.severity = static_cast<Severity>(dice.below(3)),
                          .id = named(id),
                          .caused_by = named(dice.pick(ids + Strings{"", "absent"}))});
    std::set<CheckId> faults_so_far{CheckId()};
    const std::vector<Finding> ordered = in_reading_order(findings);
    REQUIRE(ordered.size() == ids.size());
    for (const Finding& finding : ordered) {
      if (!finding.serious()) continue;
      REQUIRE(faults_so_far.contains(finding.caused_by));
      faults_so_far.insert(finding.id);
    }
  }
}

TEST_CASE("the verdict is unknown only when nothing was judged") {
  CHECK(verdict_of({}, {{named("a"), Status::skipped}, {named("b"), Status::unknown}}) == Verdict::unknown);
  CHECK(verdict_of({{.severity = Severity::note}}, {{named("a"), Status::failed}, {named("b"), Status::unknown}}) ==
        Verdict::healthy);
  CHECK(verdict_of({{.severity = Severity::warning}}, {}) == Verdict::misleading);
  CHECK(verdict_of({{.severity = Severity::warning}, {.severity = Severity::error}}, {}) == Verdict::broken);
}

TEST_CASE("with no facts, no check passes and none faults") {
  for (const CheckResult& result : judge(GivenFacts()).results) {
    INFO(result.id.name() << ": " << result.reason);
    CHECK(result.status == Status::skipped);
  }
}

TEST_CASE("an added flag moves to the end, where it wins") {
  const Setup setup{.compile_flags = {"-fno-inline", "-finline", "-I", "x"}, .link_flags = {"-s"}};
  const Setup changed =
      with_changes(setup, {add_flag("-fno-inline", Step::compile), {Change::Kind::remove_flag, {"-I", "x"}}});
  CHECK(changed.compile_flags == Strings{"-finline", "-fno-inline"});
  CHECK(changed.link_flags == Strings{"-s"});
}

}  // namespace fprofdoctor::testing
