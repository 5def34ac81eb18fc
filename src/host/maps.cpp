#include <charconv>
#include <map>

#include "base/text.hpp"
#include "host/fields.hpp"
#include "host/proc.hpp"

namespace fprofdoctor::host {

namespace {

std::uint64_t hexadecimal(std::string_view text) {
  std::uint64_t value = 0;
  std::from_chars(text.begin(), text.end(), value, 16);
  return value;
}

}  // namespace

std::vector<Mapping> code_mappings_in(std::string_view maps) {
  std::vector<Mapping> mappings;
  std::map<std::string_view, std::uint64_t> bases;
  std::string_view file_in_front;
  for (std::string_view line : split_lines(maps)) {
    // 55d0c0de1000-55d0c0de2000 r-xp 00001000 fe:00 1234    /home/ann/my app
    const auto fields = take_fields<5>(line);
    if (fields[4].empty() || fields[1].size() != 4) continue;
    const std::string_view end = fields[0].substr(fields[0].find('-') + 1);
    const std::string_view rights = fields[1].substr(0, 3);
    const std::string_view offset = fields[2];
    const std::string_view file = line;
    const std::uint64_t start = hexadecimal(fields[0]);
    const bool is_code = rights.ends_with('x');
    // The nearest first page counts, since a backtrace maps a library a second time. lld, though, maps that page again
    // for a small segment of code.
    const bool is_first_page = hexadecimal(offset) == 0 && !(is_code && file == file_in_front);
    if (is_first_page || !bases.contains(file)) bases[file] = start;
    if (is_code) mappings.push_back({start, hexadecimal(end), bases[file], std::string(file), hexadecimal(offset)});
    file_in_front = rights[1] == 'w' ? "" : file;
  }
  return mappings;
}

}  // namespace fprofdoctor::host
