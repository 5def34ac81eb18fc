#include "formats/flat_profile.hpp"

namespace fprofdoctor {

namespace {

using Fields = std::vector<std::string_view>;

bool is_column_heading(const Fields& fields) {
  return fields.size() >= 5 && fields[0] == "time" && (fields[3] == "calls" || fields[2] == "calls") &&
         fields.back() == "name";
}

/// gprof prints "nan" for a share of nothing.
std::optional<double> decimal(std::string_view field) {
  if (is_one_of(field, {"nan", "-nan", "inf"})) return 0.0;
  return contains(field, ".") ? to_number(field) : std::nullopt;
}

/// "% time", "cumulative seconds", "self seconds", then "calls" with two times for each call or none of the three.
std::optional<FlatRow> parse_row(const Fields& fields) {
  if (fields.size() < 4 || !decimal(fields[1])) return std::nullopt;
  const std::optional<double> share = decimal(fields[0]);
  const std::optional<double> seconds = decimal(fields[2]);
  if (!share || !seconds) return std::nullopt;
  FlatRow row{.percent = *share, .seconds = *seconds};
  std::size_t name = 3;
  if (fields.size() > 4 && is_digits(fields[3]) && fields[3].size() <= 20) {
    row.calls = std::strtoull(std::string(fields[3]).c_str(), nullptr, 10);
    for (name = 4; name < 6 && name + 1 < fields.size() && decimal(fields[name]);) ++name;
  }
  // The BSD style ends a row with its index in the call graph.
  const bool has_index = fields.size() > name + 1 && starts_with_any(fields.back(), {"[", "("}) &&
                         is_digits(fields.back().substr(1, fields.back().size() - 2));
  const std::string_view last = fields[fields.size() - (has_index ? 2 : 1)];
  row.name = std::string(fields[name].data(), last.data() + last.size());
  return row;
}

}  // namespace

FlatProfile parse_flat_profile(std::string_view text) {
  FlatProfile profile;
  for (const std::string_view line : split_lines(text)) {
    const Fields fields = split_fields(line);
    if (is_column_heading(fields)) {
      // A second table is another run's.
      if (!profile.rows.empty()) break;
      profile.has_headings = true;
    } else if (std::optional<FlatRow> row = parse_row(fields)) {
      if (row->percent == 0 && row->seconds == 0 && !row->calls) {
        profile.idle.push_back(std::move(row->name));
      } else {
        profile.rows.push_back(std::move(*row));
      }
    }
  }
  return profile;
}

}  // namespace fprofdoctor
