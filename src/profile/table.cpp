#include "profile/table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "profile/totals.hpp"

namespace fprofdoctor::profile {

namespace {

/// A function, and the name of a copy inlined in it, if that is the row.
using RowKey = std::pair<Profile::Index, std::string_view>;
constexpr Profile::Index no_function = ~Profile::Index{0};

ProfileTable::Function row_for(const RowKey& key, const Profile& profile, const Totals& totals) {
  const auto [index, inlined] = key;
  if (index == no_function) return {.name = "(in no routine)"};
  const Profile::Function& function = profile.functions[index];
  const Profile::Name& name = profile.names.at(index);
  if (!inlined.empty())
    return {.function = index, .symbol = function.symbol, .name = std::string(inlined), .inlined_into = name.name};
  return {.function = index,
          .symbol = function.symbol,
          .name = name.name,
          .part = function.is_hook && name.part.empty() ? "the cost of profiling" : name.part,
          .also_named = name.also_named,
          .calls = totals.calls[index] > 0 ? std::optional(totals.calls[index]) : std::nullopt,
          .recursive_calls = totals.recursive_calls[index]};
}

void add_times(ProfileTable::Function& row, const std::map<Profile::Index, double>& by_part, const Profile& profile) {
  std::vector<double> seconds;
  for (const auto& [part, samples] : by_part) {
    row.samples += static_cast<std::uint64_t>(samples);
    seconds.push_back(samples / profile.rate);
  }
  row.seconds = static_cast<double>(row.samples) / profile.rate;
  row.error_seconds = std::sqrt(static_cast<double>(row.samples)) / profile.rate;
  if (profile.parts.size() < 2) return;
  if (seconds.size() < profile.parts.size()) seconds.push_back(0);
  const double mean = row.seconds / static_cast<double>(profile.parts.size());
  row.spread = {std::min(std::ranges::min(seconds), mean), mean, std::max(std::ranges::max(seconds), mean)};
}

}  // namespace

ProfileTable table_of(const Profile& profile, bool by_line) {
  const Totals totals = totals_of(profile);
  ProfileTable table{.executable = profile.modules.at(0),
                     .files = profile.parts.size(),
                     .samples = totals.total,
                     .rate = profile.rate};
  std::map<RowKey, std::map<Profile::Index, double>> samples_by_part;
  std::map<std::pair<std::optional<Profile::Line>, RowKey>, double> samples_by_line;
  for (const Profile::Sample& sample : profile.samples) {
    const Profile::Location& location = profile.location_of(sample);
    const RowKey key{
        location.function.value_or(no_function),
        by_line && location.inlined ? std::string_view(profile.inlined_copies[*location.inlined].name) : ""};
    samples_by_part[key][sample.part] += sample.weight;
    if (by_line) samples_by_line[{location.line, key}] += sample.weight;
  }
  for (Profile::Index i = 0; i < profile.functions.size(); ++i) {
    if (totals.calls[i] > 0 || totals.recursive_calls[i] > 0) samples_by_part[{i, ""}];
  }
  for (const auto& [key, by_part] : samples_by_part)
    add_times(table.functions.emplace_back(row_for(key, profile, totals)), by_part, profile);
  std::ranges::stable_sort(table.functions, std::greater(),
                           [](const ProfileTable::Function& row) { return std::pair(row.samples, row.calls); });

  // A line that was inlined in several places is one line; code without a line is told apart by its routine.
  std::optional<Profile::Line> last;
  for (const auto& [key, samples] : samples_by_line) {
    const auto& [line, row] = key;
    if (!line || line != last)
      table.lines.push_back(
          {line ? profile.files[line->file] : "", line ? line->number : 0, row_for(row, profile, totals).name});
    table.lines.back().samples += static_cast<std::uint64_t>(samples);
    last = line;
  }
  std::ranges::stable_sort(table.lines, std::greater(),
                           [](const ProfileTable::Line& line) { return std::pair(line.samples, !line.file.empty()); });
  return table;
}

}  // namespace fprofdoctor::profile
