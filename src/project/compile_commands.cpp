#include "project/compile_commands.hpp"

#include <nlohmann/json.hpp>

#include "base/shell.hpp"

namespace fprofdoctor::project {

bool is_compile_commands(std::string_view text) {
  return trim(text).starts_with('[') && contains(text, "\"directory\"");
}

std::vector<BuildCommand> read_compile_commands(std::string_view text, const FileLookup& lookup) {
  std::vector<BuildCommand> commands;
  const nlohmann::json entries = nlohmann::json::parse(text, nullptr, false);
  for (std::size_t i = 0; entries.is_array() && i < entries.size(); ++i) {
    const nlohmann::json& entry = entries[i];
    Strings words;
    if (entry.contains("command") && entry["command"].is_string())
      words = split_command(entry["command"].get<std::string>());
    for (std::size_t k = 0;
         entry.contains("arguments") && entry["arguments"].is_array() && k < entry["arguments"].size(); ++k) {
      if (entry["arguments"][k].is_string()) words.push_back(entry["arguments"][k].get<std::string>());
    }
    add_made_up_command(commands, words, 0, lookup);
  }
  return commands;
}

}  // namespace fprofdoctor::project
