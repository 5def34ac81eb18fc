#include "diagnose/inputs/wrappers.hpp"

#include "base/pattern.hpp"
#include "binary/signature.hpp"
#include "diagnose/inputs/file_kind.hpp"
#include "host/files.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// $HERE/ or $(dirname $0)/, which usually stands for the script's own folder
const Pattern computed_folder(R"(^(.*[$)][^/$)]*/)[^$)]*$)");

}  // namespace

std::optional<Path> program_behind(const Path& script, std::string_view text) {
  const Path folder = script.parent_path();
  const std::string name = script.filename().string();
  std::vector<Path> candidates;
  if (contains(text, "libtool"))
    candidates = {folder / ".libs" / ("lt-" + name), folder / ".libs" / name, folder / ".libs" / (name + ".exe")};
  // The last line is the likeliest to start it.
  const std::vector<std::string_view> lines = split_lines(text.substr(0, 65536));
  for (std::size_t i = lines.size(); i > 0; --i) {
    const std::string line =
        replace_all(replace_all(lines[i - 1].substr(0, lines[i - 1].find('#')), "\"", ""), "$0", "/" + name);
    for (std::string_view word : split_fields(line)) {
      word.remove_prefix(computed_folder.capture(word).size());
      if (!contains(line, "/") || starts_with_any(word, {"/usr/bin/", "/bin/", "-"})) continue;
      candidates.push_back((folder / (word.starts_with("/" + name) ? word.substr(1) : word)).lexically_normal());
    }
  }
  for (const Path& candidate : candidates) {
    if (host::is_file(candidate) && !contains(candidate.filename().string(), ".so") &&
        kind_of_file(candidate, host::try_read_file(candidate, binary::sniff_size).value_or("")) ==
            FileKind::executable)
      return candidate;
  }
  return std::nullopt;
}

}  // namespace fprofdoctor::diagnose
