#include "record/source_text.hpp"

#include <map>
#include <set>

#include "base/encoding.hpp"
#include "base/file_times.hpp"
#include "base/limits.hpp"
#include "host/files.hpp"

namespace fprofdoctor::record {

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
    const Path path = host::is_file(file) || Path(file).is_absolute() ? Path(file) : host::folder_of(image.path) / file;
    const std::optional<std::string> text = host::try_read_file(path, largest_text);
    if (!text || is_newer(host::modified_time(path), image.modified)) {
      (text ? edited : absent).emplace_back(base_name(file));
      continue;
    }
    const std::string decoded = decoded_text(*text);
    const std::vector<std::string_view> source = split_lines(decoded);
    for (const std::uint32_t number : numbers) {
      if (number > 0 && number <= source.size())
        profile.source_text[{index, number}] = join(first_lines(replace_all(source[number - 1], "\t", " "), 1));
    }
  }
  if (!absent.empty())
    profile.remarks.push_back(fmt::format("No text is shown for {}: not found at the recorded path.", listed(absent)));
  if (!edited.empty())
    profile.remarks.push_back(fmt::format("No text is shown for {}: changed since the build.", listed(edited)));
}

}  // namespace fprofdoctor::record
