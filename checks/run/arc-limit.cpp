#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::arc_limit {

namespace {

constexpr const char* headline = "The program has more places that make calls than the profiler has room for";

Fix static_fix() {
  return {"Link with -static: the program grows, and the table with it", {add_flag("-static", Step::link)}};
}

Outcome judge(const Facts& facts) {
  const record::RunRecord& run = need_users_run(facts);
  Strings complaints = first_lines(run.execution.errors, 12);
  std::erase_if(complaints, [](const std::string& line) {
    return !contains_any(line, {"buffer size limit exceeded", "tos overflow"});
  });
  if (complaints.empty())
    return run.written.empty() && !run.execution.succeeded() ? skipped("the program did not finish")
                                                             : passed("the table of calls did not overflow");
  return Finding{
      .summary = headline,
      .evidence = complaints +
                  Strings{"The table has 3 entries for each 100 bytes of code. When it is full, nothing is written."},
      .fixes = {static_fix(),
                {"Compile without -pg and keep it for the link: times only, with no table",
                 {remove_flag("-pg", Step::compile)}}}};
}

Finding from_text(const Facts& /*facts*/) { return {.summary = headline, .fixes = {static_fix()}}; }

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::arc_limit
