#include <iostream>

#include "analysis/findings.hpp"
#include "analysis/naming.hpp"
#include "commands/commands.hpp"
#include "commands/common.hpp"
#include "formats/names.hpp"
#include "formats/runtime_code.hpp"
#include "gather/nearby.hpp"
#include "host/console.hpp"
#include "host/platform.hpp"
#include "support/errors.hpp"
#include "support/printable.hpp"

namespace fprofdoctor {

namespace {

/// For each symbol of the program, the routines that have it: local ones in different files can share a symbol.
using KnownNames = std::map<std::string, Words, std::less<>>;

KnownNames names_in_program(const Path& executable) {
  if (!try_read_image(executable))
    throw InputError(fmt::format("{} is not a program that can be read", executable.string()));
  Workbench workbench;
  const Investigation facts({.executable = executable}, workbench);
  KnownNames known;
  for (const Routine& routine : facts.need<CodeMap>().routines) {
    if (routine.kind != Routine::Kind::named) continue;
    // Debug information that gives the plain name shows that the symbol only looks mangled.
    const bool is_c = routine.has_debug_info && source_language(routine.unit) == Language::c &&
                      split_symbol(routine.symbol).part.empty();
    add_once(known[std::string(routine.symbol)], is_c ? std::string(routine.symbol) : name_in(facts, routine));
  }
  return known;
}

bool is_symbol_letter(char c) { return is_letter_or_digit(c) || c == '_' || c == '$' || c == '.'; }

/// In running text, "notes.part" is a file and not a piece of a routine.
std::string translated_word(std::string_view word, const KnownNames& known) {
  if (const auto found = known.find(word); found != known.end()) return join(found->second, " or ");
  const SymbolParts parts = split_symbol(word);
  const bool looks_ordinary = !parts.part.empty() && !demangle(parts.owner) &&
                              !is_digits(word.substr(word.rfind('.') + 1)) && !word.ends_with(".cold");
  const std::optional<Demangled> reading = looks_ordinary ? std::nullopt : demangle(word);
  return reading ? reading->source.text() : std::string(word);
}

std::string translated_line(std::string_view line, const KnownNames& known) {
  std::string result;
  while (!line.empty()) {
    std::string_view word(line.begin(), std::ranges::find_if_not(line, is_symbol_letter));
    const std::size_t taken = std::min(line.size(), word.size() + 1);
    word = word.substr(0, word.find_last_not_of('.') + 1);
    if (!word.empty()) result += translated_word(word, known);
    result += line.substr(word.size(), taken - word.size());
    line.remove_prefix(taken);
  }
  return result;
}

void print_name(const std::string& symbol, const KnownNames& known) {
  const auto found = known.find(symbol);
  const std::optional<Demangled> reading = demangle(symbol, true);
  std::string name = reading ? reading->source.text() : symbol;
  const bool settled = found != known.end() && found->second != Words{name};
  if (found != known.end()) name = join(found->second, " or ");
  print_output(printable(name) + "\n");
  if (!reading || reading->doubt.empty() || settled) return;
  print_error(printable(fmt::format("{}: {}. A program built with -g settles it: add --executable FILE", symbol,
                                    reading->doubt)) +
              "\n");
}

}  // namespace

ExitStatus run_demangle(const DemangleOptions& options) {
  Words symbols;
  std::string executable = options.executable;
  for (const std::string& word : options.names) {
    if (executable.empty() && try_read_image(word)) {
      executable = word;
    } else {
      symbols.push_back(word);
    }
  }
  const KnownNames known = executable.empty() ? KnownNames() : names_in_program(executable);
  for (const std::string& symbol : symbols) print_name(symbol, known);
  for (std::string line; symbols.empty() && std::getline(std::cin, line);)
    print_output(translated_line(line, known) + (std::cin.eof() ? "" : "\n"));
  stop_if_interrupted();
  return exit_clean;
}

}  // namespace fprofdoctor
