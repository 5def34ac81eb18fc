#include "project/ninja.hpp"

#include "base/shell.hpp"

namespace fprofdoctor::project {

std::optional<std::string> driver_of_rule(std::string_view rule) {
  const std::string language = lower(rule.substr(0, rule.find('_')));
  if (language == "fortran") return "gfortran";
  if (language == "cxx" || language == "cpp") return "g++";
  return language == "c" ? std::optional<std::string>("gcc") : std::nullopt;
}

std::vector<BuildCommand> read_ninja_file(std::string_view text, const FileLookup& lookup) {
  std::vector<BuildCommand> commands;
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::size_t colon = lines[i].find(": ");
    if (!lines[i].starts_with("build ") || colon == std::string_view::npos) continue;
    const std::vector<std::string_view> fields = split_fields(lines[i].substr(colon + 2));
    const std::optional<std::string> driver = fields.size() < 2 ? std::nullopt : driver_of_rule(fields[0]);
    const bool compiles = driver && contains(fields[0], "_COMPILER");
    if (!driver || (!compiles && (!contains(fields[0], "_LINKER") || contains(fields[0], "STATIC")))) continue;
    const std::vector<std::string_view> outputs = split_fields(lines[i].substr(0, colon));
    Strings words{*driver, compiles ? "-c" : "objects.o",
                  compiles ? replace_all(base_name(fields[1]), "-pp.f90", "") : "-lm", "-o",
                  std::string(outputs.back())};
    if (outputs.size() > 1) words[4] = outputs[1];
    for (std::size_t k = i + 1; k < lines.size() && lines[k].starts_with(' '); ++k) {
      const std::string_view line = trim(lines[k]);
      if (starts_with_any(line, {"FLAGS = ", "LINK_FLAGS = ", "LINK_LIBRARIES = ", "ARGS = ", "LINK_ARGS = "}))
        words += split_command(line.substr(line.find('=') + 1));
    }
    add_made_up_command(commands, words, i + 1, lookup);
  }
  return commands;
}

}  // namespace fprofdoctor::project
