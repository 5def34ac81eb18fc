// The files that CMake, Meson and fpm write or read.
#include <nlohmann/json.hpp>

#include "formats/build_files.hpp"
#include "formats/command_line.hpp"

namespace fprofdoctor {

namespace {

/// Rules are named "Fortran_COMPILER__app_Release" by CMake, and "c_LINKER" by Meson.
std::optional<std::string> driver_of_rule(std::string_view rule) {
  const std::string language = lower(rule.substr(0, rule.find('_')));
  if (language == "fortran") return "gfortran";
  if (language == "cxx" || language == "cpp") return "g++";
  return language == "c" ? std::optional<std::string>("gcc") : std::nullopt;
}

void add_if_command(std::vector<BuildCommand>& commands, const Words& words, std::size_t line,
                    const FileLookup& lookup) {
  std::optional<BuildCommand> command = as_build_command(words, lookup);
  if (!command) return;
  command->line = line;
  command->made_up = true;
  commands.push_back(std::move(*command));
}

}  // namespace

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
    Words words{*driver, compiles ? "-c" : "objects.o",
                compiles ? replace_all(base_name(fields[1]), "-pp.f90", "") : "-lm", "-o", std::string(outputs.back())};
    if (outputs.size() > 1) words[4] = outputs[1];
    for (std::size_t k = i + 1; k < lines.size() && lines[k].starts_with(' '); ++k) {
      const std::string_view line = trim(lines[k]);
      if (starts_with_any(line, {"FLAGS = ", "LINK_FLAGS = ", "LINK_LIBRARIES = ", "ARGS = ", "LINK_ARGS = "}))
        words += split_command(line.substr(line.find('=') + 1));
    }
    add_if_command(commands, words, i + 1, lookup);
  }
  return commands;
}

std::vector<BuildCommand> read_compile_commands(std::string_view text, const FileLookup& lookup) {
  std::vector<BuildCommand> commands;
  const nlohmann::json entries = nlohmann::json::parse(text, nullptr, false);
  for (std::size_t i = 0; entries.is_array() && i < entries.size(); ++i) {
    const nlohmann::json& entry = entries[i];
    Words words;
    if (entry.contains("command") && entry["command"].is_string())
      words = split_command(entry["command"].get<std::string>());
    for (std::size_t k = 0;
         entry.contains("arguments") && entry["arguments"].is_array() && k < entry["arguments"].size(); ++k) {
      if (entry["arguments"][k].is_string()) words.push_back(entry["arguments"][k].get<std::string>());
    }
    add_if_command(commands, words, 0, lookup);
  }
  return commands;
}

std::vector<BuildCommand> read_cmake_flags(std::string_view text) {
  std::vector<BuildCommand> commands;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::size_t equals = line.find("_FLAGS =");
    const std::optional<std::string> driver = equals == std::string_view::npos ? std::nullopt : driver_of_rule(line);
    if (driver)
      add_if_command(commands, Words{*driver, "-c"} + split_command(line.substr(equals + 8)), number, no_file);
  }
  return commands;
}

std::vector<BuildCommand> read_fpm_manifest(std::string_view text) {
  std::vector<BuildCommand> commands;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::size_t equals = line.find('=');
    const std::string_view key = trim(line.substr(0, equals));
    if (equals == std::string_view::npos || key.starts_with('#') || !(key == "flags" || key.ends_with(".flags")) ||
        !contains(line, "-pg"))
      continue;
    const Words value = split_command(line.substr(equals + 1));
    if (!value.empty())
      add_if_command(commands, Words{"gfortran", "main.f90"} + split_command(value[0]), number, no_file);
  }
  return commands;
}

}  // namespace fprofdoctor
