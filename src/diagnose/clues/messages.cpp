#include "binary/demangle.hpp"
#include "diagnose/clues/clues.hpp"
#include "facts/clues.hpp"
#include "posts/pasted.hpp"
#include "project/build_script.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::diagnose {

namespace {

bool any_command_has(const project::BuildScript& script, Choices words) {
  return std::ranges::any_of(script.commands, [&](const project::BuildCommand& command) {
    return std::ranges::any_of(command.words, [&](const std::string& word) { return is_one_of(word, words); });
  });
}

/// The names that GNU ld, gold, lld, Apple's ld and the loader say are missing.
Strings undefined_names(std::string_view text) {
  Strings names;
  for (const std::string_view line : split_lines(text)) {
    std::string_view name;
    for (const std::string_view lead : {"undefined reference to ", "undefined symbol: "}) {
      if (const std::size_t at = line.find(lead); at != std::string_view::npos) name = line.substr(at + lead.size());
    }
    if (contains(line, "\", referenced from")) name = line.substr(line.find('"') + (contains(line, "\"_") ? 2 : 1));
    name.remove_prefix(std::min(name.size(), name.find_first_not_of("`'\"")));
    name = name.substr(0, name.find_first_of("'\" "));
    if (!name.empty() && names.size() < 200) add_once(names, name);
  }
  return names;
}

void add_link_clues(const posts::Pasted& pasted, const project::BuildScript& script, Clues& clues) {
  const Strings names = undefined_names(pasted.text);
  if (names.empty()) return;
  if (const auto hook = std::ranges::find_if(names, toolchain::names_profiling_runtime); hook != names.end()) {
    const auto links_with_pg = [](const project::BuildCommand& command) {
      return command.links && has_word(command.words, "-pg");
    };
    const bool pg_at_link = std::ranges::any_of(script.commands, links_with_pg);
    // glibc has the hook whatever the link's flags, so elsewhere than on Windows another C library is in use.
    const bool forgot = (pasted.windows || has_word(names, "_monstartup")) && !pg_at_link;
    clues.suspect(forgot ? id::pg_missing_at_link : id::profiling_runtime_missing,
                  {.evidence = {line_with(pasted.text, {*hook})}});
    if (forgot)
      clues.suspect(
          id::profiling_runtime_missing,
          {Confidence::possible, {"If the link does have -pg, this toolchain lacks libgmon.a."}, {}, {}, true});
    return;
  }
  const auto is_bare = [](const std::string& name) {
    return !name.ends_with('_') && !name.starts_with('_') && !contains_any(name, {"(", "::"}) && name == lower(name);
  };
  const auto bare = std::ranges::find_if(names, is_bare);
  const auto doubled = std::ranges::find_if(names, [](const std::string& name) {
    return name.ends_with("__") && !name.starts_with('_') && name != "MAIN__";
  });
  std::string proof;
  if (bare != names.end() && (any_command_has(script, {"-fno-underscoring", "nounderscore"}) ||
                              contains_any(pasted.text, {"-fno-underscoring", "nounderscore"}))) {
    proof = "The build turns the underscores off, and libraries are built with them.";
  } else if (bare != names.end() && contains(pasted.text, "did you mean: " + *bare + "_")) {
    proof = "The linker has the same name with an underscore.";
  } else if (doubled != names.end() && contains(pasted.text, "second-underscore")) {
    proof = "The build adds a second underscore.";
  } else if (const std::string referrer = line_with(pasted.text, {"_IP_", "_mp_"});
             bare != names.end() && !referrer.empty() && !contains_any(referrer, {"_ ", "_'", "_\""})) {
    proof = "An Intel routine's name with no underscore at its end shows -assume nounderscore: " + referrer;
  }
  if (proof.empty()) return;
  const std::string& name = bare != names.end() ? *bare : *doubled;
  clues.suspect(id::underscore_mismatch, {.evidence = {fmt::format("The linker cannot find {}.", name), proof,
                                                       "That flag has nothing to do with source lines or profiling."}});
}

void add_name_clues(const posts::Pasted& pasted, Clues& clues) {
  Strings lines;
  std::string text = pasted.text.substr(0, 1U << 20U);
  std::ranges::replace_if(text, [](char c) { return contains("\"'`,;:()[]?", std::string_view(&c, 1)); }, ' ');
  const bool speaks_of_hosts = contains_any(lower(text), {"contain", "internal"});
  for (std::string_view word : split_fields(text)) {
    word = word.substr(0, word.find_last_not_of('.') + 1);
    const std::optional<binary::Demangled> reading =
        lines.size() < 8 && contains_any(word, {"_mp_", "_IP_", "_QM", "_QF", "._omp_fn"}) ? binary::demangle(word)
                                                                                           : std::nullopt;
    if (!reading) continue;
    const bool may_hide_host = contains(word, "_mp_") && speaks_of_hosts;
    add_once(
        lines,
        fmt::format("{} is {}{}", word, reading->source.text(),
                    may_hide_host ? "; for a contained procedure, Intel joins the module's name and the host's" : ""));
  }
  if (!lines.empty()) clues.suspect(id::mangled_names, {.evidence = lines});
}

}  // namespace

std::string line_with(std::string_view text, Choices phrases) {
  for (const std::string_view phrase : phrases) {
    const std::size_t at = text.find(phrase);
    if (at == std::string_view::npos) continue;
    const std::size_t start = text.rfind('\n', at) + 1;
    return "\"" + join(split_words(join(first_lines(text.substr(start, text.find('\n', at) - start), 1)))) + "\"";
  }
  return "";
}

void add_message_clues(const posts::Pasted& pasted, const project::BuildScript& script, Clues& clues) {
  // Posts wrap and pad their lines.
  std::string text;
  for (const std::string_view line : split_lines(pasted.text)) text += join(split_words(line)) + "\n";
  const auto suspect_if_said = [&](CheckId id, Choices phrases) {
    if (const std::string line = line_with(text, phrases); !line.empty())
      clues.suspect(id, {.evidence = {"The text says: " + line}});
  };
  suspect_if_said(id::gmon_missing, {"gmon.out: No such file", "no gmon.out", "No gmon.out",
                                     "gmon.out is not generated", "gmon.out is not created", "gmon.out not generated"});
  suspect_if_said(id::no_samples, {"no time accumulated"});
  suspect_if_said(id::symbols_stripped, {"' has no symbols"});
  suspect_if_said(id::gprof_unusable, {"not in executable format"});
  suspect_if_said(id::gmon_corrupt,
                  {"too short to be a gmon file", "unexpected EOF after reading", "gmon.out: unexpected end of file",
                   "found bad tag", "dimension unit changed", "does not appear to be in gmon.out format",
                   "gprof: out of memory", "is missing histogram", "bad magic cookie"});
  suspect_if_said(id::gmon_mismatch, {"different scales in histogram", "incompatible with first gmon file",
                                      "overlapping histogram records", "has unsupported version"});
  suspect_if_said(id::arc_limit, {"call graph buffer size limit exceeded", "tos overflow"});
  suspect_if_said(id::gmon_unwritable, {"_mcleanup: gmon.out", "gmon.out: Permission denied"});
  suspect_if_said(id::timer_disturbed, {"Profiling timer expired"});
  suspect_if_said(id::pg_unsupported, {"unknown argument: '-pg'", "not expected: -pg", "does not support -pg",
                                       "library not found for -lgcrt1.o", "library 'gcrt1.o' not found"});
  suspect_if_said(id::profiling_runtime_missing,
                  {"cannot find gcrt", "cannot open gcrt", "cannot find grcrt", "cannot find -lgmon",
                   "cannot find -lc_p", "unable to find library -lgmon"});
  suspect_if_said(id::flag_conflict, {"-fomit-frame-pointer are incompatible",
                                      "'-fomit-frame-pointer' are incompatible", "not allowed with '-pg'"});
  suspect_if_said(id::gprof_missing, {"gprof: command not found", "gprof: not found", "'gprof' is not recognized",
                                      "command not found: gprof", "'gprof' not found"});
  suspect_if_said(id::compiler_missing,
                  {"gfortran: command not found", "gfortran: not found", "'gfortran' is not recognized",
                   "gcc: command not found", "'gcc' is not recognized"});
  suspect_if_said(id::runtime_library_mismatch,
                  {"error while loading shared libraries", ".dll was not found", ".dll is missing",
                   "' not found (required by", "procedure entry point"});
  suspect_if_said(id::debug_map_broken, {"unable to open object file", "timestamp mismatch"});
  suspect_if_said(id::debug_file_mismatch, {"CRC mismatch"});
  const bool intel = contains(text, "ifx");
  suspect_if_said(intel ? id::pg_ignored : id::pg_missing_at_compile, {"missing call-graph data"});
  add_link_clues(pasted, script, clues);
  add_name_clues(pasted, clues);
}

}  // namespace fprofdoctor::diagnose
