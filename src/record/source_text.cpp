#include "record/source_text.hpp"

#include <map>
#include <set>

#include "base/encoding.hpp"
#include "base/file_times.hpp"
#include "base/language.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::record {

namespace {

/// "     &   workd(irj), 1)": a mark in column 6
const Pattern fixed_form_continuation(R"(^     [^ 0])");
/// A line that the next one continues, in free form
const Pattern open_end(R"(&\s*(?:!.*)?$)");
constexpr std::size_t most_continuations = 20;
constexpr double least_share_for_listing = 0.02;
constexpr std::size_t most_listed_lines = 2000;
/// Declarations and comments have no code. A wider gap lies between a routine and one that was inlined in it.
constexpr std::uint32_t widest_gap_in_routine = 40;
constexpr std::size_t longest_listed_line = 200;

using profile::Profile;

/// An address in each, costliest first.
std::vector<Address> costly_routines(const Profile& profile, Profile::Index module) {
  std::map<Profile::Index, std::pair<double, Address>> costs;
  double all = 0;
  for (const Profile::Sample& sample : profile.samples) {
    const std::vector<Profile::Index>& stack = profile.stacks[sample.stack];
    const std::size_t frame = profile.users_frame(stack);
    all += sample.weight;
    if (frame == stack.size() || profile.function_at(stack[frame]).module != module) continue;
    const Profile::Location& location = profile.locations[stack[frame]];
    auto& [weight, address] = costs[location.function.value_or(0)];
    std::tie(weight, address) = std::pair(weight + sample.weight, std::max(address, location.code.start));
  }
  std::multimap<double, Address, std::greater<>> ranked;
  for (const auto& [function, cost] : costs) ranked.insert(cost);
  std::vector<Address> addresses;
  for (const auto& [weight, address] : ranked) {
    if (weight >= least_share_for_listing * all) addresses.push_back(address);
  }
  return addresses;
}

/// By file.
std::map<std::string, std::set<std::uint32_t>> lines_to_list(const Profile& profile, Profile::Index number,
                                                             const binary::Module& module) {
  std::map<std::string, std::set<std::uint32_t>> listed;
  std::size_t count = 0;
  const binary::LineTable& table = module.lines();
  for (const Address address : costly_routines(profile, number)) {
    const std::optional<std::size_t> routine = module.code().index_at(address);
    if (!routine) continue;
    const Range range = module.code().routines[*routine].range;
    std::set<std::pair<std::uint32_t, std::uint32_t>> with_code;
    for (auto row =
             std::ranges::partition_point(table.rows, [&](const auto& each) { return each.range.end <= range.start; });
         row != table.rows.end() && row->range.start < range.end; ++row)
      with_code.emplace(row->file, row->line);
    std::pair<std::uint32_t, std::uint32_t> before;
    for (const auto& [file, line] : with_code) {
      if (!has_word(profile.files, table.files[file])) continue;
      const bool follows = before.second > 0 && before.first == file && line - before.second <= widest_gap_in_routine;
      for (std::uint32_t each = follows ? before.second + 1 : line; each <= line && count < most_listed_lines; ++each)
        count += listed[table.files[file]].insert(each).second ? 1 : 0;
      before = {file, line};
    }
  }
  return listed;
}

}  // namespace

std::string statement_at(const std::vector<std::string_view>& source, std::size_t index, std::string_view file) {
  const bool fixed_form = ends_with_any(lower(file), {".f", ".for", ".f77", ".ftn"});
  const auto continues = [&](std::size_t at) {
    return at > 0 &&
           (fixed_form ? fixed_form_continuation.search(source[at]) : open_end.search(source[at - 1])).has_value();
  };
  std::size_t first = index;
  while (source_language(file) == Language::fortran && index - first < most_continuations && continues(first)) --first;
  const auto text_of = [&](std::size_t at) { return join(first_lines(replace_all(source[at], "\t", " "), 1)); };
  if (first == index) return text_of(index);
  return fmt::format("{} ... {}", trim(open_end.replace_all(text_of(first), "")),
                     trim(text_of(index).substr(fixed_form || text_of(index).starts_with('&') ? 1 : 0)));
}

SourceFile read_source(const std::string& file, const binary::Image& image) {
  const Path path = host::is_file(file) || Path(file).is_absolute() ? Path(file) : host::folder_of(image.path) / file;
  const std::optional<std::string> text = host::try_read_file(path, largest_text);
  // A file that was put back from a copy has an old date, but the system knows when it came.
  if (!text || is_newer(host::changed_time(path), std::max(image.modified, host::changed_time(image.path))))
    return {.was_edited = text.has_value()};
  // A lone carriage return ends a line for a C compiler, and not for a Fortran compiler.
  const bool is_fortran = source_language(file) == Language::fortran && contains(*text, "\n");
  return {decoded_text(is_fortran ? replace_all(replace_all(*text, "\r\n", "\n"), "\r", " ") : *text)};
}

void add_source_text(profile::Profile& profile, profile::Profile::Index number, const binary::Module& module) {
  std::map<profile::Profile::Index, std::set<std::uint32_t>> lines_of;
  for (profile::Profile::Index i = 0; i < profile.locations.size(); ++i) {
    const std::optional<profile::Profile::Line>& line = profile.locations[i].line;
    if (line && profile.function_at(i).module == number) lines_of[line->file].insert(line->number);
  }
  if (lines_of.empty()) return;
  std::map<std::string, std::set<std::uint32_t>> whole = lines_to_list(profile, number, module);
  Strings absent;
  Strings edited;
  for (const auto& [index, numbers] : lines_of) {
    const std::string& file = profile.files[index];
    const SourceFile read = read_source(file, module.image());
    if (!read.text) {
      (read.was_edited ? edited : absent).emplace_back(base_name(file));
      continue;
    }
    const std::vector<std::string_view> source = split_lines(*read.text);
    for (const std::uint32_t line : numbers) {
      if (line > 0 && line <= source.size()) profile.source_text[{index, line}] = statement_at(source, line - 1, file);
    }
    for (const std::uint32_t line : whole[file]) {
      if (line > 0 && line <= source.size())
        profile.listing[{index, line}] = fmt::format("{:.{}}", source[line - 1], longest_listed_line);
    }
  }
  profile.run.absent_sources += absent;
  profile.run.changed_sources += edited;
}

}  // namespace fprofdoctor::record
