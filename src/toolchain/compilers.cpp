#include "toolchain/compilers.hpp"

#include <algorithm>
#include <set>

#include "base/pattern.hpp"
#include "base/triple.hpp"
#include "host/execution.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "toolchain/find_tool.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::toolchain {

namespace {

/// Target: x86_64-pc-linux-gnu
const Pattern target_line(R"((?m)^Target:[ \t]*(\S*))");
/// install: /usr/lib/gcc/x86_64-linux-gnu/12/, from GCC's -print-search-dirs
const Pattern installation_line(R"((?mi)^install:[ \t]*(.*)[/\\]lib(?:64)?[/\\]gcc)");

}  // namespace

Language language_by_name(const Strings& command) {
  for (const std::string& word : command) {
    const std::string name = host::program_name(std::string(base_name(word)));
    if (const std::optional<CompilerName> known = parse_compiler_name(name)) return known->language;
    if (contains_any(name, {"++", "cxx", "CC"})) return Language::cxx;
    if (contains_any(name, {"fort", "f77", "f90", "f95", "f08", "ftn"})) return Language::fortran;
  }
  return Language::c;
}

Compiler identify_compiler(const Workspace& workspace, const Strings& command, const Path& path,
                           std::optional<Language> presumed) {
  Compiler compiler{identify_tool(workspace, command, path)};
  const host::Execution& answer = workspace.ask(compiler.invocation() + Strings{"--version"});
  compiler.family = family_of(answer.all_output());
  const bool tells_language = compiler.family == Family::gnu || compiler.family == Family::clang;
  const Language by_name = language_by_name(command);
  const Language c_or_cxx = by_name == Language::cxx ? by_name : Language::c;
  compiler.language = language_in(compiler.banner).value_or(tells_language ? c_or_cxx : presumed.value_or(by_name));
  if (answer.was_stopped() || answer.ending == host::Execution::Ending::not_started) {
    compiler.no_answer = answer;
    return compiler;
  }
  compiler.target = target_line.capture(answer.output);
  if (compiler.family != Family::gnu) return compiler;

  compiler.target = join(first_lines(workspace.ask(compiler.invocation() + Strings{"-dumpmachine"}).output, 1));
  if (targets_windows(compiler.target)) {
    compiler.distribution =
        distribution_of(workspace.ask(compiler.invocation() + Strings{"-v"}).all_output(), path.string());
  }
  // The file on PATH may be only a wrapper, such as mpif90 or ccache.
  const host::Execution& folders = workspace.ask(compiler.invocation() + Strings{"-print-search-dirs"});
  if (const auto found = installation_line.search(folders.output))
    compiler.installation = host::real_path(replace_all((*found)[1], "\\", "/"));
  return compiler;
}

bool is_launcher(const Path& path) {
  return is_one_of(host::real_path(path).stem().string(), {"ccache", "sccache", "distcc", "icecc"});
}

std::vector<Compiler> list_compilers(const Workspace& workspace, std::optional<Language> language) {
  std::vector<Path> paths = workspace.environment().find_matching(
      [](std::string_view name) { return parse_compiler_name(name).has_value(); });
  const auto name_of_path = [](const Path& path) {
    return *parse_compiler_name(host::program_name(path.filename().string()));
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
    if (by_name != language.value_or(by_name) || is_launcher(path) ||
        !seen.emplace(host::real_path(path), by_name).second)
      continue;
    workspace.announce("asking " + path.filename().string() + " what it is");
    compilers.push_back(identify_compiler(workspace, shortest_command(workspace, path), path));
  }
  return compilers;
}

}  // namespace fprofdoctor::toolchain
