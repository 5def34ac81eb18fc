#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::pg_missing {

namespace {

Fix flag_fix(const Facts& facts) {
  return {"Add -pg both when compiling and when linking, and rebuild everything", with_pg(facts, Step::both)};
}

Outcome judge(const Facts& facts) {
  const binary::Image& image = need_program(facts);
  const auto& found = facts.need<binary::Instrumentation>();
  if (found.compiled == binary::Known::yes || found.linked == binary::Known::yes)
    return passed("the program was built with -pg");
  if (found.compiled == binary::Known::unknown || found.linked == binary::Known::unknown)
    return unknown("without symbols, -pg cannot be seen");
  return Finding{.summary = fmt::format("{} was built without -pg, so it writes no gmon.out", image.name()),
                 .evidence = {"No routine counts its calls (mcount), and the code that writes gmon.out is absent.",
                              "With -flto, -pg at the compile step alone leaves no trace either."},
                 .fixes = {flag_fix(facts)},
                 .reproduction = Changes{remove_flag("-pg")}};
}

Finding from_text(const Facts& facts) {
  return {.summary = "The build has no -pg, so the program writes no gmon.out", .fixes = {flag_fix(facts)}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::pg_ignored, id::flag_conflict, id::profiling_runtime_missing},
          .from_text = from_text};
}

}  // namespace fprofdoctor::checks::pg_missing
