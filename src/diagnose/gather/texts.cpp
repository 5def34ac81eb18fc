#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/limits.hpp"
#include "diagnose/clues/clues.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "diagnose/target.hpp"
#include "host/files.hpp"
#include "posts/decoration.hpp"
#include "project/build_system.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// A stranger's post must not get this machine's files read, so only a build file may name others.
project::BuildScript script_in(const TextInput& input) {
  const std::string text = posts::without_decoration(*input.text);
  project::BuildScript script = project::read_build_file(input.file, text, project::no_file);
  if (input.file.empty() || !script.is_build_file) return script;
  std::size_t budget = largest_text;
  return project::read_build_file(input.file, text, [&](const std::string& name) -> std::optional<std::string> {
    if (budget == 0) return std::nullopt;
    const std::optional<std::string> bytes = host::try_read_file(host::folder_of(input.file) / name, budget);
    budget -= std::min(budget, bytes.value_or("").size() + 4096);
    return bytes && budget > 0 ? std::optional(decoded_text(*bytes)) : std::nullopt;
  });
}

}  // namespace

project::BuildScript gather_build_script(const Investigation& facts) {
  if (facts.setup().texts.empty()) not_applicable("no build file or log was given");
  project::BuildScript all;
  for (const TextInput& input : facts.setup().texts) {
    project::BuildScript script = script_in(input);
    std::ranges::move(script.commands, std::back_inserter(all.commands));
    if (all.system.empty()) all.system = script.system;
    all.calls_make = all.calls_make || script.calls_make;
    all.is_build_file = all.is_build_file || script.is_build_file;
  }
  return all;
}

posts::Pasted gather_pasted(const Investigation& facts) {
  const auto& script = facts.need<project::BuildScript>();
  std::string text;
  for (const TextInput& input : facts.setup().texts) {
    // What a build file says in passing, such as "rm *.exe", is no clue. A post may hold one among its prose.
    const bool is_post = input.file.empty() || ends_with_any(lower(input.file), {".log", ".md", ".eml"}) ||
                         (input.file.ends_with(".txt") && !contains_any(input.file, {"CMake", "link.txt"}));
    if (is_post || !script_in(input).is_build_file) text += posts::without_decoration(*input.text);
  }
  posts::Pasted pasted = posts::read_pasted(std::move(text), script);
  for (const project::BuildCommand& command : script.commands)
    pasted.windows = pasted.windows || contains(command.words[0], "mingw") || command.words[0].ends_with(".exe");
  pasted.windows =
      pasted.windows || (script.is_build_file && facts.need<host::System>().kind == host::System::Kind::windows);
  return pasted;
}

Clues gather_clues(const Investigation& facts) {
  if (facts.target().is_here()) not_applicable("there is more to go by than text");
  const auto& pasted = facts.need<posts::Pasted>();
  const auto& script = facts.need<project::BuildScript>();
  Clues clues;
  add_message_clues(pasted, script, clues);
  add_table_clues(pasted, clues);
  add_command_clues(pasted, script, facts.setup(), clues);
  rank_causes(pasted, clues);
  if (clues.suspected.empty() && clues.cleared.empty() && clues.undecided.empty() && !script.is_build_file) {
    const std::string& file = facts.setup().texts[0].file;
    throw InputError(fmt::format(
        "{} has nothing to go on. Paste any of these: gprof's report or error message, the compile and link commands, "
        "the compiler's or linker's errors, the Makefile or batch file",
        file.empty() ? "the text" : file));
  }
  return clues;
}

}  // namespace fprofdoctor::diagnose
