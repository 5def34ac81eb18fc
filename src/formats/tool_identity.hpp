// What the names of tools, their answers to --version and their target triples say.
#pragma once

#include "model/image.hpp"
#include "model/toolchain.hpp"

namespace fprofdoctor {

/// A compiler's name in its parts: "x86_64-w64-mingw32-", "gfortran", and a version that is dropped.
struct CompilerName {
  std::string prefix;
  std::string base;
  Language language;
};
/// Nothing if no compiler has such a name. It serves to find compilers: only their answers say what they are.
std::optional<CompilerName> parse_compiler_name(std::string_view name);
bool is_gprof_name(std::string_view name);

/// The line of a --version answer that names the tool.
std::string banner_of(std::string_view answer);
std::string version_in(std::string_view banner);
Family family_of(std::string_view answer);
/// Nothing where the answer does not tell, as for C against C++.
std::optional<Language> language_in(std::string_view banner);

/// Who packaged a Windows tool, from what it reports and, where that is silent, from its folder. Empty if unknown.
std::string distribution_of(std::string_view answer, std::string_view path);

Machine machine_of(std::string_view target);
bool targets_windows(std::string_view target);
bool targets_macos(std::string_view target);
/// Whether a triple, or a tool's prefix, is that of this executable.
bool is_target_of(std::string_view target, const Image& image);
/// Whether this system starts such a program with no emulator.
bool runs_natively(const Image& image, const System& system);

}  // namespace fprofdoctor
