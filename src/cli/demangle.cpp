#include <iostream>

#include "base/errors.hpp"
#include "base/printable.hpp"
#include "binary/code.hpp"
#include "binary/demangle.hpp"
#include "binary/read_image.hpp"
#include "cli/commands.hpp"
#include "diagnose/investigation.hpp"
#include "facts/questions.hpp"
#include "host/console.hpp"
#include "host/platform.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::cli {

namespace {

/// For each symbol of the program, the routines that have it: local ones in different files can share a symbol.
using KnownNames = std::map<std::string, Strings, std::less<>>;

KnownNames names_in_program(const Path& executable) {
  if (!binary::try_read_image(executable))
    throw InputError(fmt::format("{} is not a program that can be read", executable.string()));
  toolchain::Context context;
  const diagnose::Investigation facts({.executable = executable}, context);
  KnownNames known;
  for (const binary::Routine& routine : facts.need<binary::CodeMap>().routines) {
    if (routine.kind != binary::Routine::Kind::named) continue;
    // Debug information that gives the plain name shows that the symbol only looks mangled.
    const bool is_c = routine.has_debug_info && source_language(routine.unit) == Language::c &&
                      binary::split_symbol(routine.symbol).is_whole();
    add_once(known[std::string(routine.symbol)], is_c ? std::string(routine.symbol) : facts::name_in(facts, routine));
  }
  return known;
}

bool is_symbol_letter(char c) { return is_identifier_part(c) || c == '$' || c == '.'; }

/// In running text, "notes.part" is a file and not a piece of a routine.
std::string translated_word(std::string_view word, const KnownNames& known) {
  if (const auto found = known.find(word); found != known.end()) return join(found->second, " or ");
  const binary::SymbolParts parts = binary::split_symbol(word);
  const bool looks_ordinary = !parts.is_whole() && !binary::demangle(parts.owner) &&
                              !is_digits(word.substr(word.rfind('.') + 1)) && !word.ends_with(".cold");
  const std::optional<binary::Demangled> reading = looks_ordinary ? std::nullopt : binary::demangle(word);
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
  const std::optional<binary::Demangled> reading = binary::demangle(symbol, true);
  std::string name = reading ? reading->source.text() : symbol;
  const bool settled = found != known.end() && found->second != Strings{name};
  if (found != known.end()) name = join(found->second, " or ");
  host::print_output(printable(name) + "\n");
  if (!reading || reading->doubt.empty() || settled) return;
  host::print_error(printable(fmt::format("{}: {}. A program built with -g settles it: add --executable FILE", symbol,
                                          reading->doubt)) +
                    "\n");
}

}  // namespace

ExitStatus run_demangle(const DemangleOptions& options) {
  Strings symbols;
  std::string executable = options.executable;
  for (const std::string& word : options.names) {
    if (executable.empty() && binary::try_read_image(word)) {
      executable = word;
    } else {
      symbols.push_back(word);
    }
  }
  const KnownNames known = executable.empty() ? KnownNames() : names_in_program(executable);
  for (const std::string& symbol : symbols) print_name(symbol, known);
  for (std::string line; symbols.empty() && std::getline(std::cin, line);)
    host::print_output(translated_line(line, known) + (std::cin.eof() ? "" : "\n"));
  host::stop_if_interrupted();
  return exit_clean;
}

}  // namespace fprofdoctor::cli
