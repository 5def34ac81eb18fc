#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"
#include "record/ledger.hpp"

namespace fprofdoctor::checks::run_too_short {

namespace {

constexpr const char* headline = "The run is too short to be profiled";

Outcome judge(const Facts& facts) {
  need_users_run(facts);
  const auto& ledger = facts.need<record::Ledger>();
  const std::uint64_t samples = facts.need<gprof::GmonFiles>().samples();
  if (ledger.cpu >= 0.2 || samples >= 20) return passed(fmt::format("it computed for {:.2f} s", ledger.cpu));
  const std::string factor = ledger.cpu >= 0.01 ? fmt::format(", about {:.0f} times this run", 10 / ledger.cpu) : "";
  return Finding{
      .severity = samples == 0 ? Severity::error : Severity::warning,
      .summary = headline,
      .evidence = {fmt::format("It computed for {:.2f} s. A sample is taken every 0.01 s, so there {}.", ledger.cpu,
                               samples == 1 ? "is one" : fmt::format("are {}", samples))},
      .fixes = {{fmt::format("Give it work for 10 s{}, or repeat the work in a loop inside the program", factor)}}};
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = headline, .fixes = {{"Give the program enough work for a few seconds of computing"}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .causes = {id::time_off_cpu}, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::run_too_short
