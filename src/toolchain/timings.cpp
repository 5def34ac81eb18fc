#include "toolchain/timings.hpp"

#include "base/pattern.hpp"

namespace fprofdoctor::toolchain {

namespace {

// Each has a clock's minutes and its seconds as its groups.
/// "real 0m52.310s", "0:52.31elapsed", "52.3 total", "52.31 seconds time elapsed"
const std::array<Pattern, 3> wall_forms{
    Pattern(R"((?im)(?:^|[.,;:(] *)\W*real:?[ \t]+(?:(\d+)m ?)?(\d+[.,]\d+)s?)"),
    Pattern(
        R"((?i)(?:(\d+)[:m])?(\d+(?:[.,]\d+)?) ?(?:s |seconds )?(?:time )?(?:elapsed|real\b|wall\b)|cpu (?:(\d+):)?(\d+[.,]\d+) total)"),
    Pattern(R"((?i)(?:wall clock\) time.*\): |\ds )(\d+):(\d\d\.\d+))")};
const std::array<Pattern, 2> user_forms{
    Pattern(R"((?im)^\W*user(?: time \(seconds\))?:?[ \t]+(?:(\d+)m ?)?(\d+[.,]\d+)s?)"),
    Pattern(R"((?i)(?:(\d+)m)?(\d+(?:[.,]\d+)?)(?: ?(?:s |seconds )?user\b|u \d))")};
const std::array<Pattern, 2> system_forms{
    Pattern(R"((?im)^\W*sys(?:tem time \(seconds\))?:?[ \t]+(?:(\d+)m ?)?(\d+[.,]\d+)s?)"),
    Pattern(R"((?i)(?:(\d+)m)?(\d+(?:[.,]\d+)?) ?(?:s |seconds )?sys(?:tem)?\b)")};
/// "real 0m5.1s, user 0m0.2s, sys 0m0.1s"
const Pattern one_line_of_times(R"((?im)(?:^|[^\d ] *)real\W+(?:(\d+)m ?)?([\d.]+)s?\W+user\W+(?:(\d+)m ?)?([\d.]+))");

const Pattern perf_row(R"((?m)^ *(?:\d+[.,]\d+% +)?(\d+[.,]\d+)% +(?:\S+ +){0,2}?(\S+) +\[\.\] +(\S+))");

double number_in(std::string_view digits) { return to_number(replace_all(digits, ",", ".")).value_or(0); }

std::optional<Clock> clock_in(std::string_view text, std::span<const Pattern> forms) {
  for (const Pattern& form : forms) {
    const auto found = form.search(text);
    if (!found) continue;
    const auto [whole, minutes, seconds, other_minutes, other_seconds, unused] = *found;
    return Clock{60 * (number_in(minutes) + number_in(other_minutes)) + number_in(seconds) + number_in(other_seconds),
                 whole.substr(std::min(whole.size(), whole.find_first_not_of(".,;:( \n")))};
  }
  return std::nullopt;
}

}  // namespace

Clocks read_clocks(std::string_view text) {
  if (const auto found = one_line_of_times.search(text); found && !contains((*found)[0], "\n")) {
    return {Clock{60 * number_in((*found)[1]) + number_in((*found)[2]), (*found)[0]},
            Clock{60 * number_in((*found)[3]) + number_in((*found)[4]), (*found)[0]}};
  }
  return {clock_in(text, wall_forms), clock_in(text, user_forms), clock_in(text, system_forms)};
}

std::vector<PerfRow> read_perf_rows(std::string_view text) {
  std::vector<PerfRow> rows;
  for (const Pattern::Groups& row : perf_row.search_all(text, 200))
    rows.push_back({number_in(row[1]) / 100, row[2], row[3], row[0]});
  return rows;
}

}  // namespace fprofdoctor::toolchain
