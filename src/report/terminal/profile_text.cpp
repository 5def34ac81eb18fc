#include "report/terminal/profile_text.hpp"

#include <cmath>
#include <span>

#include "base/printable.hpp"

namespace fprofdoctor::report {

namespace {

/// The share, one standard error of it, its bar and its seconds.
std::string share_columns(std::uint64_t samples, const profile::ProfileTable& table, const TerminalStyle& style) {
  const double total = std::max(1.0, static_cast<double>(table.samples));
  const double share = static_cast<double>(samples) / total;
  // Agresti and Coull's estimate, which does not claim certainty at 0% and 100%.
  const double centre = (static_cast<double>(samples) + 0.5) / (total + 1);
  const double error = std::sqrt(centre * (1 - centre) / (total + 1));
  return fmt::format("{:5.1f}% +-{:4.1f}  {}  {:9.2f}", 100 * share, 100 * error,
                     style.tinted(TerminalStyle::Tint::cyan, bar(share)), static_cast<double>(samples) / table.rate);
}

std::string function_text(const profile::ProfileTable::Function& row, const TerminalStyle& style) {
  std::string text = row.name;
  if (!row.part.empty()) text += " (" + row.part + ")";
  if (!row.inlined_into.empty()) text += " (inlined into " + row.inlined_into + ")";
  if (!row.also_named.empty()) text += " (the same code as " + listed(row.also_named) + ")";
  if (row.recursive_calls > 0) text += fmt::format(" (and {} from itself)", counted(row.recursive_calls, "call"));
  text = printable(text);
  return row.gprof_error.empty()
             ? text
             : text + style.tinted(TerminalStyle::Tint::yellow, "   ! gprof " + printable(row.gprof_error));
}

template <class Row>
std::string table_text(const std::vector<Row>& rows, std::string_view headings, const auto& describe,
                       const profile::ProfileTable& table, const TerminalStyle& style, std::size_t most_rows) {
  std::string text =
      "\n" +
      style.tinted(TerminalStyle::Tint::bold, fmt::format("{:<35}  {:>9}  {}", " share  error", "seconds", headings)) +
      "\n";
  const std::size_t shown = most_rows == 0 ? rows.size() : std::min(rows.size(), most_rows);
  for (const Row& row : std::span(rows).first(shown))
    text += share_columns(row.samples, table, style) + "  " + describe(row) + "\n";
  if (shown == rows.size()) return text;
  std::uint64_t rest = 0;
  for (const Row& row : std::span(rows).subspan(shown)) rest += row.samples;
  return text + fmt::format("{}  in {} more (--top 0 shows all)\n", share_columns(rest, table, style),
                            with_commas(rows.size() - shown));
}

}  // namespace

std::string bar(double share, std::size_t width) {
  const auto filled = static_cast<std::size_t>(std::lround(std::clamp(share, 0.0, 1.0) * static_cast<double>(width)));
  return std::string(filled, '#') + std::string(width - filled, '.');
}

std::string render_profile_text(const profile::ProfileTable& table, const TerminalStyle& style, std::size_t most_rows) {
  const bool merged = table.files > 1;
  std::string text = printable(fmt::format("{}: {}, {:.2f} s{}", table.executable, counted(table.samples, "sample"),
                                           static_cast<double>(table.samples) / table.rate,
                                           merged ? " in " + counted(table.files, "file") : "")) +
                     "\n";
  const auto function_columns = [&](const profile::ProfileTable::Function& row) {
    const std::string spread =
        row.spread ? fmt::format("{:8.2f} {:8.2f} {:8.2f}  ", row.spread->least, row.spread->mean, row.spread->greatest)
                   : "";
    return fmt::format("{}{:>13}  {}", spread, row.calls ? with_commas(*row.calls) : "", function_text(row, style));
  };
  const std::string headings = fmt::format("{}{:>13}  routine", merged ? "   least     mean greatest  " : "", "calls");
  text += table_text(table.functions, headings, function_columns, table, style, most_rows);

  const auto line_columns = [](const profile::ProfileTable::Line& line) {
    if (line.file.empty()) return printable(line.function + " (no line information)");
    const std::string place = fmt::format("{}:{}", base_name(line.file), line.line);
    return printable(fmt::format("{:<22}  {}", place, line.text.empty() ? "in " + line.function : line.text));
  };
  if (!table.lines.empty()) text += table_text(table.lines, "line", line_columns, table, style, most_rows);
  if (!table.remarks.empty()) text += "\n";
  for (const std::string& remark : table.remarks) text += printable(remark) + "\n";
  return text;
}

}  // namespace fprofdoctor::report
