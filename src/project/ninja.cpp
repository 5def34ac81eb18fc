#include "project/ninja.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace fprofdoctor::project {

namespace {

/// build a.o | a.mod: Fortran_COMPILER__app a.f90
const Pattern build_statement(R"(^build +(\S+?)(?: .*?)??: +(\S+) +(\S+))");
/// "  LINK_FLAGS = -pg"
const Pattern flags_setting(R"(^ +(?:FLAGS|ARGS|LINK_FLAGS|LINK_ARGS|LINK_LIBRARIES) = (.*))");

}  // namespace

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
    const auto statement = build_statement.search(lines[i]);
    if (!statement) continue;
    const auto [whole, output, rule, input, unused, also_unused] = *statement;
    const std::optional<std::string> driver = driver_of_rule(rule);
    const bool compiles = contains(rule, "_COMPILER");
    if (!driver || (!compiles && (!contains(rule, "_LINKER") || contains(rule, "STATIC")))) continue;
    Strings words{*driver, compiles ? "-c" : "objects.o",
                  compiles ? replace_all(base_name(input), "-pp.f90", "") : "-lm", "-o", std::string(output)};
    for (std::size_t k = i + 1; k < lines.size() && lines[k].starts_with(' '); ++k)
      words += split_command(flags_setting.capture(lines[k]));
    add_made_up_command(commands, words, i + 1, lookup);
  }
  return commands;
}

}  // namespace fprofdoctor::project
