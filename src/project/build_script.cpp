#include "project/build_script.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::project {

namespace {

const Pattern pg_in_list(R"((?:^|[=, ])-pg(?:$|[, ]))");

std::optional<Language> language_of_driver(std::string_view word) {
  std::string name = lower(base_name(word));
  if (name.ends_with(".exe")) name.resize(name.size() - 4);
  if (is_one_of(name, {"mpif90", "mpif77", "mpifort", "mpiifort", "mpiifx", "ftn", "h5fc", "h5pfc", "caf", "f77", "g77",
                       "g95", "f90"}))
    return Language::fortran;
  if (is_one_of(name, {"mpicxx", "mpic++", "mpiicpx", "nvcc"})) return Language::cxx;
  if (is_one_of(name, {"mpicc", "mpiicc", "mpiicx", "h5cc"})) return Language::c;
  const std::optional<toolchain::CompilerName> known = toolchain::parse_compiler_name(name);
  return known ? std::optional(known->language) : std::nullopt;
}

bool is_source(std::string_view word) { return source_language(word) || word.ends_with(".cu"); }

bool is_linker_input(std::string_view word) {
  return ends_with_any(lower(word), {".o", ".obj", ".lo", ".a", ".la", ".lib", ".so"});
}

Strings with_response_files(const Strings& words, const FileLookup& lookup, int depth) {
  Strings result;
  for (const std::string& word : words) {
    const std::optional<std::string> text =
        word.starts_with('@') && depth > 0 && result.size() < 100000 ? lookup(word.substr(1)) : std::nullopt;
    if (text) {
      std::ranges::move(with_response_files(split_command(*text), lookup, depth - 1), std::back_inserter(result));
    } else {
      result.emplace_back(word.starts_with('@') ? unknown_value : word);
    }
  }
  return result;
}

/// Up to the first word that is neither a flag nor a file, without the sentence's punctuation.
Strings command_in_prose(const Strings& words) {
  Strings command{words[0]};
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string word =
        words[i] == "..." ? std::string(unknown_value) : words[i].substr(0, words[i].find_last_not_of(".,;:)?!") + 1);
    const bool is_flag = word.size() > 1 && word.starts_with('-');
    if (!is_flag && !toolchain::takes_argument(command.back()) && !is_source(word) && !is_linker_input(word) &&
        !contains(word, unknown_value) && !word.starts_with('@'))
      break;
    command.push_back(word);
    if (word != words[i] && word != unknown_value) break;
  }
  return command;
}

/// fpm passes --flag to the compiler for both steps.
std::optional<BuildCommand> as_fpm_command(const Strings& words) {
  BuildCommand command{.words = {"gfortran"}, .compiles = true, .links = true};
  for (std::size_t i = 1; i + 1 < words.size(); ++i) {
    if (words[i] == "--flag" || words[i] == "--link-flag") command.words += split_command(words[i + 1]);
    if (words[i] == "--compiler") command.words[0] = words[i + 1];
  }
  command.uncertain = has_word(words, "--profile") || contains(join(words), unknown_value);
  command.made_up = true;
  return command.words.size() > 1 ? std::optional(command) : std::nullopt;
}

}  // namespace

bool BuildCommand::has_pg() const {
  if (has_word(words, "-pg") || (has_word(words, "-p") && contains(words[0], "if"))) return true;
  // nvcc passes flags on in lists: -Xcompiler=-O2,-pg
  const auto passes_pg = [](const std::string& word) { return word == "--profile" || pg_in_list.search(word); };
  return base_name(words[0]).starts_with("nvcc") && std::ranges::any_of(words, passes_pg);
}

std::optional<BuildCommand> as_build_command(const Strings& words, const FileLookup& lookup, bool in_prose) {
  if (!words.empty() && words[0] == "fpm") return as_fpm_command(words);
  // What stands before the compiler only starts it.
  const auto is_launcher = [](const std::string& word) {
    return is_one_of(base_name(word), {"ccache", "sccache", "distcc", "env", "time", "call", "exec", "libtool", "sh",
                                       "bash", "scorep", "then", "do", "else", "if"}) ||
           word.starts_with("--") || (contains(word, "=") && !word.starts_with('-'));
  };
  const auto driver =
      in_prose
          ? std::ranges::find_if(words, [](const std::string& word) { return language_of_driver(word).has_value(); })
          : std::ranges::find_if_not(words, is_launcher);
  if (driver == words.end()) return std::nullopt;
  const std::optional<Language> language = language_of_driver(*driver);
  if (!language && *driver != unknown_value) return std::nullopt;

  const Strings call(driver, words.end());
  BuildCommand command{.words = with_response_files(in_prose ? command_in_prose(call) : call, lookup, 3),
                       .language = language.value_or(Language::fortran)};
  bool has_objects = false;
  for (const Strings& group : toolchain::group_flags({command.words.begin() + 1, command.words.end()})) {
    const std::string& word = group[0];
    if (is_one_of(word, {"-E", "-S", "-M", "-MM", "--version", "-fsyntax-only"})) return std::nullopt;
    if (word == "-o" && group.size() > 1) command.output = group[1];
    const bool is_file = !word.starts_with('-') && (is_source(word) || is_linker_input(word));
    if (is_file && is_source(word)) command.sources.push_back(word);
    has_objects = has_objects || (is_file && is_linker_input(word));
    command.uncertain = command.uncertain || (!is_file && !word.starts_with('-') && contains(word, unknown_value));
  }
  const bool only_compiles = has_word(command.words, "-c") || has_word(command.words, "-dc");
  // "I built it with gfortran -pg" stands for both steps.
  const bool only_flags = in_prose && command.sources.empty() && !has_objects && has_word(command.words, "-pg");
  command.compiles = only_compiles || !command.sources.empty() || only_flags;
  command.links = !only_compiles && (command.compiles || has_objects || !command.output.empty());
  command.made_up = only_flags;
  if ((!command.compiles && !command.links) || (!language && !only_compiles && !has_objects && command.sources.empty()))
    return std::nullopt;
  command.uncertain = command.uncertain || !language;
  return command;
}

void add_made_up_command(std::vector<BuildCommand>& commands, const Strings& words, std::size_t line,
                         const FileLookup& lookup) {
  std::optional<BuildCommand> command = as_build_command(words, lookup);
  if (!command) return;
  command->line = line;
  command->made_up = true;
  commands.push_back(std::move(*command));
}

std::vector<BuildCommand> commands_for_steps(Language language, std::size_t compile_line, std::size_t link_line,
                                             bool uncertain) {
  std::vector<BuildCommand> commands;
  for (const bool links : {false, true}) {
    const std::size_t line = links ? link_line : compile_line;
    commands.push_back(
        {.line = line,
         .words = Strings{by_language(language, "gfortran", "gcc", "g++")} + Strings(line > 0 ? 1 : 0, "-pg"),
         .language = language,
         .compiles = !links,
         .links = links,
         .uncertain = uncertain && line == 0,
         .made_up = true,
         .flags_shown = FlagsShown::only_pg});
  }
  return commands;
}

}  // namespace fprofdoctor::project
