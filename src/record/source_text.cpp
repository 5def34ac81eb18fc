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

void add_source_text(profile::Profile& profile, profile::Profile::Index module, const binary::Image& image) {
  std::map<profile::Profile::Index, std::set<std::uint32_t>> lines_of;
  for (profile::Profile::Index i = 0; i < profile.locations.size(); ++i) {
    const std::optional<profile::Profile::Line>& line = profile.locations[i].line;
    if (line && profile.function_at(i).module == module) lines_of[line->file].insert(line->number);
  }
  Strings absent;
  Strings edited;
  for (const auto& [index, numbers] : lines_of) {
    const std::string& file = profile.files[index];
    const SourceFile read = read_source(file, image);
    if (!read.text) {
      (read.was_edited ? edited : absent).emplace_back(base_name(file));
      continue;
    }
    const std::vector<std::string_view> source = split_lines(*read.text);
    for (const std::uint32_t number : numbers) {
      if (number > 0 && number <= source.size())
        profile.source_text[{index, number}] = statement_at(source, number - 1, file);
    }
  }
  if (!absent.empty())
    profile.remarks.push_back(fmt::format("No text is shown for {}: not found at the recorded path.", listed(absent)));
  profile.run.changed_sources += edited;
}

}  // namespace fprofdoctor::record
