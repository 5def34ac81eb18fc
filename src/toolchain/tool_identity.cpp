#include "toolchain/tool_identity.hpp"

#include "base/text.hpp"

namespace fprofdoctor::toolchain {

namespace {

/// "gfortran-12-posix" without "-12-posix".
std::string_view without_variant(std::string_view name) {
  for (std::size_t dash = 0; (dash = name.rfind('-')) != std::string_view::npos; name = name.substr(0, dash)) {
    const std::string_view last = name.substr(dash + 1);
    if (!is_one_of(last, {"posix", "win32", "new", "mp"}) && !is_digits(replace_all(last, ".", ""))) break;
  }
  return name;
}

}  // namespace

std::optional<CompilerName> parse_compiler_name(std::string_view name) {
  name = without_variant(name);
  const std::string_view base = name.substr(name.rfind('-') + 1);
  const std::string_view prefix = name.substr(0, name.size() - base.size());
  if (!prefix.empty() && prefix != "musl-" && std::ranges::count(prefix, '-') < 2) return std::nullopt;
  Language language = Language::other;
  if (is_one_of(base, {"gfortran", "f95", "flang", "ifx", "ifort", "nvfortran", "pgfortran", "lfortran", "nagfor"}))
    language = Language::fortran;
  if (is_one_of(base, {"gcc", "cc", "clang", "icx", "icc", "nvc"})) language = Language::c;
  if (is_one_of(base, {"g++", "c++", "clang++", "icpx", "icpc", "nvc++"})) language = Language::cxx;
  if (language == Language::other) return std::nullopt;
  return CompilerName{std::string(prefix), std::string(base), language};
}

bool is_gprof_name(std::string_view name) {
  name = without_variant(name);
  return name == "gprof" || name.ends_with("-gprof");
}

std::string banner_of(std::string_view answer) {
  const Strings lines = first_lines(answer, 5);
  for (const std::string& line : lines) {
    if (!version_in(line).empty() && !contains(lower(line), "warning")) return line;
  }
  return lines.empty() ? "" : lines.front();
}

std::string version_in(std::string_view banner) {
  // A packager's own numbers stand in brackets.
  int depth = 0;
  for (const std::string_view field : split_fields(banner)) {
    const std::string_view number = field.substr(0, field.find_first_not_of("0123456789."));
    const bool gcc_major = !number.empty() && ends_with_any(field, {"-win32", "-posix"});
    if (depth == 0 && !number.starts_with('.') && (contains(number, ".") || gcc_major)) {
      return std::string(number.substr(0, number.find_last_not_of('.') + 1));
    }
    depth += static_cast<int>(std::ranges::count(field, '(') - std::ranges::count(field, ')'));
  }
  return "";
}

Family family_of(std::string_view answer) {
  if (contains(answer, "LFortran")) return Family::lfortran;
  if (contains_any(answer, {"(IFX)", "(IFORT)", "(ICC)", "Intel(R)"})) return Family::intel;
  if (contains_any(answer, {"NVIDIA", "PGI Compilers"})) return Family::nvidia;
  if (contains_any(answer, {"flang version", "flang-new version"})) return Family::flang;
  if (contains(answer, "clang version")) return Family::clang;
  return contains_any(answer, {"Free Software Foundation", "GNU Fortran", "(GCC)"}) ? Family::gnu : Family::other;
}

std::optional<Language> language_in(std::string_view banner) {
  if (contains_any(lower(banner), {"fortran", "flang", "(ifx)", "(ifort)"})) return Language::fortran;
  const std::vector<std::string_view> fields = split_fields(banner);
  if (!fields.empty() && contains(fields[0], "++")) return Language::cxx;
  return std::nullopt;
}

std::string distribution_of(std::string_view answer, std::string_view path) {
  const std::string said = lower(answer);
  const std::string folder = comparable_path(path);
  // These three ship other people's builds, which still report their makers.
  if (contains(said, "strawberryperl") || contains(folder, "/strawberry/")) return "Strawberry Perl";
  if (contains(said, "for the r-project") || contains(folder, "/rtools")) return "Rtools";
  if (contains(said, "conda-forge") || contains_any(folder, {"/library/mingw-w64/", "/library/bin/"})) return "conda";
  if (contains(said, "built by msys2") || contains(folder, "/msys64/")) {
    for (const std::string_view environment : {"ucrt64", "clangarm64", "clang64", "mingw64", "mingw32"}) {
      if (contains(said, fmt::format("--prefix=/{} ", environment)) ||
          contains(folder, fmt::format("/{}/bin/", environment)))
        return "MSYS2 " + upper(environment);
    }
    return "MSYS2";
  }
  static const std::vector<std::pair<Strings, const char*>> marks{
      {{"-pc-msys"}, "MSYS2"},
      {{"-pc-cygwin", "/cygwin/", "/cygwin64/"}, "Cygwin"},
      {{"brecht sanders", "winlibs"}, "WinLibs"},
      {{"/w64devkit"}, "w64devkit"},
      {{"(tdm", "/tdm-gcc"}, "TDM-GCC"},
      {{"equation.com", "/home/gfortran/gcc-home"}, "Equation"},
      {{"built by mingw-builds", "built by mingw-w64 project"}, "MinGW-Builds"}};
  for (const std::string& evidence : {said, folder}) {
    for (const auto& [words, name] : marks) {
      if (std::ranges::any_of(words, [&](const std::string& word) { return contains(evidence, word); })) return name;
    }
  }
  return "";
}

bool names_profiling_runtime(std::string_view message) {
  return contains_any(
      message, {"mcount", "__fentry__", "monstartup", "gcrt0", "gcrt1", "gcrt2", "grcrt1", "-lgmon", "-lc_p", "-lm_p"});
}

}  // namespace fprofdoctor::toolchain
