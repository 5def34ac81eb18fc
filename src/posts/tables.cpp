#include <algorithm>
#include <utility>

#include "facts/observations.hpp"
#include "posts/readers.hpp"

namespace fprofdoctor::posts {

namespace {

/// The first of the two lines above a flat profile, in any language.
const Pattern table_start(R"((?i)%\s+[ck]umul|%\s+acumul|(?m)^\s*time\s+seconds\s+seconds)");
const Pattern first_figures(R"((?m)^.*?(?:\d[.,]\d+|nan) +(?:[\d.,]+|-?nan) +(?:[\d.,]+|-?nan) .*$)");
/// A page that has lost its line breaks: "... main_ 4.48 6.54 0.30 ..."
const Pattern run_on_row(R"(([A-Za-z_)]) +(\d+\.\d\d +\d+\.\d\d +\d+\.\d\d ))");
const Pattern run_on_heading(R"(total +(time +seconds +seconds))");
/// A mail program has put a row's name on the next line.
const Pattern wrapped_row(R"((?m)^( *\d+\.\d+(?: +[\d.]+){2,5}) *\n *([A-Za-z_]))");

gprof::FlatTable table_in(std::string_view part) {
  gprof::FlatTable flat = gprof::parse_pasted_table(wrapped_row.replace_all(part, R"(\1 \2)"));
  if (flat.rows.empty() && run_on_heading.search(part))
    flat =
        gprof::parse_pasted_table(run_on_row.replace_all(run_on_heading.replace_all(part, "total\n\\1"), "\\1\n\\2"));
  return flat;
}

/// The first few. `text` is the thread's, or laid out like it.
std::vector<PrintedTable> tables_in(const Thread& thread, std::string_view text) {
  std::vector<std::size_t> starts;
  for (std::size_t from = 0; starts.size() < 8;) {
    const auto found = table_start.search(text.substr(from));
    if (!found) break;
    starts.push_back(static_cast<std::size_t>(trim((*found)[0]).data() - text.data()));
    // Past the second line of the headings.
    from = std::min(text.size(), text.find('\n', text.find('\n', starts.back()) + 1));
    if (from <= starts.back()) break;
  }
  if (starts.empty()) starts.push_back(0);
  starts.push_back(text.size());
  std::vector<PrintedTable> tables;
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    const std::string_view part = text.substr(starts[i], starts[i + 1] - starts[i]);
    gprof::FlatTable flat = table_in(part);
    if (flat.rows.empty() && (!flat.has_headings || flat.has_gap)) continue;
    const auto row = flat.rows.empty() ? std::nullopt : first_figures.search(part);
    const std::string_view shown = row ? (*row)[0] : part.substr(0, part.find('\n'));
    const auto line =
        1 + std::ranges::count(text.substr(0, static_cast<std::size_t>(shown.data() - text.data())), '\n');
    tables.push_back({std::move(flat),
                      {Confidence::likely,
                       {thread.quote(static_cast<std::size_t>(line), join(split_words(shown.substr(0, 300))))}}});
  }
  return tables;
}

/// The cumulative column still counts the rows that were taken out.
bool has_rows_taken_out(const gprof::FlatTable& flat) {
  double before = 0;
  return std::ranges::any_of(flat.rows, [&](const gprof::FlatRow& row) {
    return row.cumulative - std::exchange(before, row.cumulative) > row.seconds + 0.025;
  });
}

/// A post often shows only the top of the table. A whole one ends in rows without time, or in what main calls once.
bool seems_whole(const Post& post, const gprof::FlatTable& flat) {
  if (flat.has_gap || has_rows_taken_out(flat) || post.prose.states("table-is-cut")) return false;
  if (flat.rows.back().percent == 0 || !flat.idle.empty() || flat.rows.size() >= 100 ||
      contains(post.thread.text, "Call graph") || post.prose.affirms("table-is-whole"))
    return true;
  // People cut a table to fit it into their words. One that stands alone may be just as gprof printed it.
  const bool stands_alone = trim(post.thread.text).starts_with("Flat profile") && post.thread.clauses.size() <= 3;
  return stands_alone && flat.rows.back().calls.value_or(0) <= 1;
}

Observed<std::optional<ColumnSum>> sum_in_prose(const Post& post) {
  for (const Prose::Hit& hit : post.prose.complaints("stated-sum")) {
    const double sum = to_number(hit.words.back() == "%" ? hit.words.end()[-2] : hit.words.back()).value_or(0);
    if (sum == 0 || sum == 100 || sum >= 1000 || has_term(hit.clause->words, "CALLS")) continue;
    const std::optional<Prose::Hit> rows = post.prose.states("stated-rows");
    const double count = rows ? to_number(rows->words[0]).value_or(0) : 0;
    return {ColumnSum{sum, static_cast<std::size_t>(std::min(count, 1e9))},
            rows ? hit.source + rows->source : hit.source};
  }
  return {};
}

Observed<std::optional<ColumnSum>> sum_of_table(const Post& post, const PrintedTable& table) {
  const gprof::FlatTable& flat = table.flat;
  const ColumnSum column{flat.percent_sum(), flat.rows.size() + flat.idle.size(), flat.one_decimal ? 0.1 : 0.01};
  if (!flat.from_call_graph && (column.sum > 99.5 || seems_whole(post, flat))) return {column, table.source};
  return {
      std::nullopt,
      {.evidence = {fmt::format("the rows shown add up to {:.1f}, and the table seems to be cut short", column.sum)}}};
}

}  // namespace

void read_tables(const Post& post, Account& account) {
  const auto has_time = [](const PrintedTable& table) { return table.flat.percent_sum() > 0; };
  std::vector<PrintedTable> tables = tables_in(post.thread, post.thread.text);
  // Of several, the most broken one is in question.
  const auto health = [&](const PrintedTable& table) { return std::pair(!table.flat.rows.empty(), has_time(table)); };
  if (!tables.empty()) account.table = *std::ranges::min_element(tables, {}, health);
  std::ranges::move(tables_in(post.thread, post.thread.other_runs), std::back_inserter(tables));
  if (const auto timed = std::ranges::find_if(tables, has_time); timed != tables.end()) account.timed_table = *timed;

  if (account.table && has_time(*account.table)) account.sum = sum_of_table(post, *account.table);
  if (auto stated = account.sum.value ? Observed<std::optional<ColumnSum>>() : sum_in_prose(post); stated.value)
    account.sum = std::move(stated);
}

}  // namespace fprofdoctor::posts
