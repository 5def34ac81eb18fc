#include "project/meson/configuration.hpp"

#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "host/files.hpp"

namespace fprofdoctor::project {

namespace {

/// "buildtype = release", in cmd_line.txt
const Pattern given_option(R"((\S+) = (.*?)\s*)");
/// "c_args", "fortran_link_args"
const Pattern option_for_flags(R"((?:c|cpp|fortran)(?:_link)?_args)");

nlohmann::json meson_info(const Path& folder, const char* name) {
  return nlohmann::json::parse(host::try_read_file(folder / "meson-info" / name, largest_text).value_or(""), nullptr,
                               false);
}

/// A text, or a list of texts, at a place such as "/directories/source".
Strings texts_at(const nlohmann::json& value, const std::string& place) {
  const nlohmann::json::json_pointer pointer(place);
  Strings texts;
  if (!value.contains(pointer)) return texts;
  for (const nlohmann::json& item : value.at(pointer)) {
    if (item.is_string()) texts.push_back(item.get<std::string>());
  }
  return texts;
}

/// "['site.ini', '/opt/gcc.ini']". A file of the project's is named from its top folder, so that a copy has its own.
Strings machine_files(std::string_view option, std::string_view list, const Path& top, const Path& folder) {
  Strings arguments;
  for (const std::string& name : split_command(replace_all(list.substr(1, list.size() - 2), "', '", "' '"))) {
    Path file = name;
    for (const Path& place : {folder / "..", folder, top}) file = host::is_file(place / name) ? place / name : file;
    if (host::is_file(file)) file = host::real_path(file);
    if (host::is_file(file) && host::is_within(file, top)) file = file.lexically_relative(host::real_path(top));
    arguments += {"--" + replace_all(option, "_", "-"), file.generic_string()};
  }
  return arguments;
}

}  // namespace

std::optional<Configuration> meson_configuration(const Path& folder) {
  const std::optional<std::string> given = host::try_read_file(folder / "meson-private" / "cmd_line.txt", largest_text);
  if (!given) return std::nullopt;
  Configuration found{join(texts_at(meson_info(folder, "meson-info.json"), "/directories/source"))};
  for (const std::string_view line : split_lines(*given)) {
    const auto option = given_option.match(line);
    if (!option || option_for_flags.match((*option)[1])) continue;
    found.arguments += is_one_of((*option)[1], {"native_file", "cross_file"}) && (*option)[2].size() > 2
                           ? machine_files((*option)[1], (*option)[2], found.sources, folder)
                           : Strings{fmt::format("-D{}={}", (*option)[1], (*option)[2])};
  }
  // CFLAGS and CC count only when a folder is first configured.
  for (const nlohmann::json& option : meson_info(folder, "intro-buildoptions.json")) {
    const std::string name = join(texts_at(option, "/name"));
    if (const Strings flags = texts_at(option, "/value"); option_for_flags.match(name) && !flags.empty())
      found.arguments.push_back(fmt::format("-D{}={}", name, command_text(flags)));
  }
  const nlohmann::json compilers = meson_info(folder, "intro-compilers.json");
  for (const auto& [language, variable] : {std::pair{"c", "CC"}, {"cpp", "CXX"}, {"fortran", "FC"}}) {
    const Strings command = texts_at(compilers, fmt::format("/host/{}/exelist", language));
    if (!command.empty()) found.variables.push_back(fmt::format("{}={}", variable, command_text(command)));
  }
  return found;
}

}  // namespace fprofdoctor::project
