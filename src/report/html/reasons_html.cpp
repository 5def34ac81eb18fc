#include "report/html/reasons_html.hpp"

#include <cmath>

#include "base/short_name.hpp"
#include "profile/baseline.hpp"
#include "report/enum_names.hpp"
#include "report/html/profile_data.hpp"
#include "report/profile_wording.hpp"
#include "report/reasons.hpp"

namespace fprofdoctor::report::html {

namespace {

constexpr std::size_t most_changes = 12;

Html reason_of(const Finding& reason, const findings::JudgedProfile& judged, const profile::Survey& survey) {
  Html evidence = join(reason.evidence) + " ";
  if (const std::optional<Location>& place = reason.location; place && place->line > 0)
    evidence += link_to(name_on_page(holder_of(survey, *place)),
                        fmt::format("{}:{}", base_name(place->file), place->line), "Show the line");
  Html inside = element("h3", Html(reason.summary + ". ") + element(R"(code class="hint")", reason.id.name())) +
                element("p", evidence);
  for (const Fix* fix : advised_fixes_of(reason)) {
    inside += element(
        R"(div class="fix")",
        element("p", element("b", "Fix: ") + fix->summary + ".") +
            element(fix->worked() ? R"(p class="trial passed")" : R"(p class="trial")", prospect_of(*fix, reason)) +
            snippet_of(is_part_of(*fix, judged.combined_fix) ? "" : fix->snippet));
  }
  return element("li", inside);
}

Html table_with(const Strings& headings, const std::vector<std::pair<Html, Strings>>& rows) {
  Html head;
  for (const std::string& heading : headings) head += element("th", heading);
  Html all = element("tr", head);
  for (const auto& [name, cells] : at_most(most_changes, rows)) {
    Html row = element("td", name);
    for (const std::string& cell : cells) row += element("td", cell);
    all += element("tr", row);
  }
  const Html rest =
      rows.size() > most_changes
          ? element(R"(p class="hint")", fmt::format("{} smaller changes are cut.", rows.size() - most_changes))
          : Html();
  return rows.empty() ? Html() : element(R"(div class="scrolls" tabindex="0")", element("table", all)) + rest;
}

std::string from_to(double before, double now) { return fmt::format("{:.2f} to {:.2f} s", before, now); }

Html changed_routines_in(const profile::ProfileTable& table) {
  const auto growth = [](const profile::ProfileTable::Function* row) {
    return std::max(std::abs(row->cost() - row->baseline_seconds.value_or(0)),
                    std::abs(row->total_seconds - row->baseline_total_seconds.value_or(0)));
  };
  std::vector<const profile::ProfileTable::Function*> changed;
  for (const profile::ProfileTable::Function& row : table.routines) {
    if (growth(&row) > 2 * error_of_change(table, row.baseline_total_seconds.value_or(0), row.total_seconds))
      changed.push_back(&row);
  }
  std::ranges::stable_sort(changed, std::greater(), growth);
  std::vector<std::pair<Html, Strings>> rows;
  for (const profile::ProfileTable::Function* row : changed) {
    rows.emplace_back(link_to(name_on_page(row->name), "", short_name(row->name)),
                      Strings{fmt::format("{}: {}", name_of(row->change.value_or(profile::ProfileTable::Change::same)),
                                          from_to(row->baseline_seconds.value_or(0), row->cost())),
                              from_to(row->baseline_total_seconds.value_or(0), row->total_seconds)});
  }
  return table_with({"Routine", "With its library time", "With callees"}, rows);
}

}  // namespace

Html reasons_of(const findings::JudgedProfile& judged, const profile::Survey& survey) {
  Html reasons;
  for (const Finding* reason : main_reasons_in(judged)) reasons += reason_of(*reason, judged, survey);
  Html inside = reasons.markup().empty() ? Html() : element("ol", reasons);
  if (judged.combined_fix)
    inside +=
        element("p", element("b", sentence_on_best(*judged.combined_fix))) + snippet_of(judged.combined_fix->snippet);
  if (!judged.next_step.empty()) inside += element("p", judged.next_step) + snippet_of(judged.next_command);
  Strings trials;
  for (const Fix& trial : judged.trials) trials.push_back(fmt::format("{}: {}.", trial.summary, trial.trial));
  if (!trials.empty()) inside += folded("All that was tried", list_of(trials));
  return inside.markup().empty()
             ? Html()
             : section_of("reasons", reasons.markup().empty() ? "What was tried" : "Why it is slow", inside);
}

Html comparison_of(const profile::ProfileTable& table) {
  if (!table.change) return {};
  Strings differences;
  for (const profile::ProfileTable::Difference& difference : table.differences)
    differences.push_back(sentence_on(difference));
  std::vector<std::pair<Html, Strings>> lines;
  for (const auto& [name, text, before, now] : shifts_in(table))
    lines.emplace_back(Html(name + " ") + element("code", text),
                       Strings{from_to(before, now), fmt::format("{:+.2f} s", now - before)});
  return section_of("changes", "Against the baseline",
                    list_of(differences) + changed_routines_in(table) +
                        table_with({"Line, or library routine", "Time", "Change"}, lines) +
                        element(R"(p class="hint")", "Whatever is not listed is the same, within the error."));
}

}  // namespace fprofdoctor::report::html
