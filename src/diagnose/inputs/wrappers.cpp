#include "diagnose/inputs/wrappers.hpp"

#include "base/pattern.hpp"
#include "binary/signature.hpp"
#include "diagnose/inputs/file_kind.hpp"
#include "host/files.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// $HERE/ or $(dirname $0)/, which usually stands for the script's own folder
const Pattern computed_folder(R"(^(.*[$)][^/$)]*/)[^$)]*$)");

/// LD_LIBRARY_PATH="/home/me/model/.libs:$LD_LIBRARY_PATH"
const Pattern added_library_path(R"(LD_LIBRARY_PATH="([^"$]*)\$LD_LIBRARY_PATH)");

std::string start_of(const Path& script) { return host::try_read_file(script, 65536).value_or(""); }

}  // namespace

std::optional<Path> libtool_wrapper_of(const Path& program) {
  if (program.parent_path().filename() != ".libs") return std::nullopt;
  const std::string name = program.filename().string();
  const Path wrapper = host::folder_of(program.parent_path()) / name.substr(name.starts_with("lt-") ? 3 : 0);
  return contains(start_of(wrapper), "temporary wrapper script for") ? std::optional(wrapper) : std::nullopt;
}

std::string library_path_of(const Path& wrapper) { return std::string(added_library_path.capture(start_of(wrapper))); }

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
