#include <algorithm>

#include "host/files.hpp"
#include "model/check.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

/// Whether a scenario has a line that starts with one of the verbs and names the check.
bool is_asserted(std::string_view id, Choices verbs) {
  const Path folder = Path(PROJECT_ROOT) / "tests" / "scenarios";
  for (const std::string& name : names_in(folder)) {
    const std::string script = read_file(folder / name);
    for (const std::string_view line : split_lines(script)) {
      const std::vector<std::string_view> words = split_fields(line);
      if (words.size() < 2 || !is_one_of(words[0], verbs)) continue;
      if (words[0] == "symptom" ? words[1] == id : std::ranges::find(words, id) != words.end()) return true;
    }
  }
  return false;
}

}  // namespace

TEST_CASE("every check has a page, a test where it fires and one where it stays quiet") {
  REQUIRE(!all_checks().empty());
  for (const Check& check : all_checks()) {
    INFO(check.id);
    CHECK(check.page.starts_with(fmt::format("# {}: ", check.id)));
    CHECK(contains(check.page, "\n## How to fix it\n"));
    CHECK(contains(check.page, "\n## When to ignore it\n"));
    CHECK(split_fields(check.page).size() > 60);
    CHECK(is_asserted(check.id, {"causes", "symptom", "note", "fires"}));
    CHECK(is_asserted(check.id, {"quiet"}));
    for (const std::string& cause : check.rule.causes) CHECK(find_check(cause) != nullptr);
  }
}

}  // namespace fprofdoctor::testing
