#include <set>

#include "analysis/naming.hpp"
#include "formats/runtime_code.hpp"
#include "formats/tool_identity.hpp"
#include "gather/gatherers.hpp"
#include "gather/tools.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor {

namespace {

std::string value_after(std::string_view text, std::string_view label) {
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with(label)) return std::string(trim(line.substr(label.size())));
  }
  return "";
}

Language language_by_name(const Words& command) {
  for (const std::string& word : command) {
    const std::string name = program_name(std::string(base_name(word)));
    if (const std::optional<CompilerName> known = parse_compiler_name(name)) return known->language;
    if (contains_any(name, {"++", "cxx", "CC"})) return Language::cxx;
    if (contains_any(name, {"fort", "f77", "f90", "f95", "f08", "ftn"})) return Language::fortran;
  }
  return Language::c;
}

Compiler identify_compiler(const Investigation& facts, const Words& command, const Path& path,
                           std::optional<Language> presumed = {}) {
  Compiler compiler{identify_tool(facts, command, path)};
  const Execution& answer = facts.ask(compiler.invocation() + Words{"--version"});
  compiler.family = family_of(answer.all_output());
  const bool tells_language = compiler.family == Family::gnu || compiler.family == Family::clang;
  const Language by_name = language_by_name(command);
  const Language c_or_cxx = by_name == Language::cxx ? by_name : Language::c;
  compiler.language = language_in(compiler.banner).value_or(tells_language ? c_or_cxx : presumed.value_or(by_name));
  if (answer.was_stopped() || answer.ending == Execution::Ending::not_started) {
    compiler.no_answer = answer;
    return compiler;
  }
  compiler.target = value_after(answer.output, "Target:");
  if (compiler.family != Family::gnu) return compiler;

  compiler.target = join(first_lines(facts.ask(compiler.invocation() + Words{"-dumpmachine"}).output, 1));
  if (targets_windows(compiler.target)) {
    compiler.distribution = distribution_of(facts.ask(compiler.invocation() + Words{"-v"}).all_output(), path.string());
  }
  // The file on PATH may be only a wrapper, such as mpif90 or ccache.
  const std::string home = replace_all(
      value_after(facts.ask(compiler.invocation() + Words{"-print-search-dirs"}).output, "install:"), "\\", "/");
  const std::size_t library = std::min(lower(home).rfind("/lib/gcc"), home.rfind("/lib64/gcc"));
  if (library != std::string::npos) compiler.installation = real_path(home.substr(0, library));
  return compiler;
}

/// These stand in for the compiler that follows them on PATH.
bool is_launcher(const Path& path) {
  return is_one_of(real_path(path).stem().string(), {"ccache", "sccache", "distcc", "icecc"});
}

}  // namespace

std::vector<Compiler> list_compilers(const Investigation& facts, std::optional<Language> language) {
  std::vector<Path> paths =
      facts.environment().find_matching([](std::string_view name) { return parse_compiler_name(name).has_value(); });
  const auto name_of_path = [](const Path& path) {
    return *parse_compiler_name(program_name(path.filename().string()));
  };
  // Of a folder's links to one file, "gfortran" says more than "f95", and is shorter than "gfortran-12".
  const auto awkwardness = [&](const Path& path) {
    return std::pair(is_one_of(name_of_path(path).base, {"f95", "cc", "c++"}), path.native().size());
  };
  for (auto first = paths.begin(); first != paths.end();) {
    const auto last =
        std::find_if(first, paths.end(), [&](const Path& path) { return path.parent_path() != first->parent_path(); });
    std::ranges::stable_sort(first, last, {}, awkwardness);
    first = last;
  }
  std::vector<Compiler> compilers;
  std::set<std::pair<Path, Language>> seen;
  for (const Path& path : paths) {
    const Language by_name = name_of_path(path).language;
    if (by_name != language.value_or(by_name) || is_launcher(path) || !seen.emplace(real_path(path), by_name).second)
      continue;
    facts.announce("asking " + path.filename().string() + " what it is");
    compilers.push_back(identify_compiler(facts, shortest_command(facts, path), path));
  }
  return compilers;
}

System gather_system(const Investigation& /*facts*/) { return describe_system(); }

CompilerChoice gather_compiler_choice(const Investigation& facts) {
  if (!facts.target().can_be_built()) not_applicable("nothing is to be built");
  const Environment& environment = facts.environment();
  const auto choice = [&](Words command, std::string origin) {
    std::optional<Path> path = environment.find(command.at(0));
    return CompilerChoice{std::move(command), std::move(origin), std::move(path)};
  };
  if (!facts.setup().compiler.empty()) return choice(facts.setup().compiler, "--compiler");
  const auto has_source_in = [&](Language language) {
    return std::ranges::any_of(facts.setup().sources,
                               [&](const Path& source) { return source_language(source.string()) == language; });
  };
  if (!facts.setup().sources.empty() && !has_source_in(Language::fortran)) {
    const char* variable = has_source_in(Language::cxx) ? "CXX" : "CC";
    if (const Words named = command_from(environment.get(variable), environment); !named.empty())
      return choice(named, variable);
    const Words names = has_source_in(Language::cxx) ? Words{"g++", "c++"} : Words{"gcc", "cc"};
    return choice({names[environment.find(names[0]) ? 0 : 1]}, "");
  }
  if (const Words named = command_from(environment.get("FC"), environment); !named.empty()) return choice(named, "FC");
  if (environment.find("gfortran")) return choice({"gfortran"}, "");
  for (const Compiler& other : list_compilers(facts, Language::fortran)) {
    if (parse_compiler_name(program_name(other.name()))->prefix.empty()) return choice(other.command, "");
  }
  if (const Words named = command_from(environment.get("CC"), environment); !named.empty()) return choice(named, "CC");
  for (const char* name : {"cc", "gcc", "clang"}) {
    if (environment.find(name)) return choice({name}, "");
  }
  return choice({"gfortran"}, "");
}

Compiler gather_compiler(const Investigation& facts) {
  const auto& choice = facts.need<CompilerChoice>();
  if (!choice.path) not_applicable("there is no compiler");
  facts.announce("asking " + choice.command[0] + " what it is");
  return identify_compiler(facts, choice.command, *choice.path,
                           choice.origin == "FC" ? std::optional(Language::fortran) : std::nullopt);
}

CompilersOnPath gather_compilers_on_path(const Investigation& facts) {
  const auto* compiler = facts.find<Compiler>();
  return {list_compilers(
      facts, compiler != nullptr ? compiler->language : language_by_name(facts.need<CompilerChoice>().command))};
}

ShadowedCompilers gather_shadowed_compilers(const Investigation& facts) {
  const auto& compiler = facts.need<Compiler>();
  ShadowedCompilers shadowed;
  std::set<Path> seen;
  for (const Path& path : facts.environment().find_all(compiler.command[0])) {
    if (is_launcher(path) || !seen.insert(real_path(path)).second || seen.size() == 1) continue;
    shadowed.compilers.push_back(identify_compiler(facts, compiler.command, path));
  }
  return shadowed;
}

MatchingCompiler gather_matching_compiler(const Investigation& facts) {
  if (const auto* compiler = facts.find<Compiler>()) return {compiler->command};
  if (!facts.setup().compiler.empty()) return {facts.setup().compiler};
  const auto& image = facts.need<Image>();
  const bool wants_musl = contains(image.loader.interpreter, "musl");
  for (const Compiler& compiler : list_compilers(facts, language_of_program(image))) {
    const bool is_musl = contains(compiler.name() + compiler.target, "musl");
    if (compiler.family == Family::gnu && is_target_of(compiler.target, image) && is_musl == wants_musl)
      return {compiler.command};
  }
  not_known("no compiler for this program's language and target is on PATH");
}

}  // namespace fprofdoctor
