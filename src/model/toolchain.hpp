#pragma once

#include "model/execution.hpp"
#include "support/path.hpp"

namespace fprofdoctor {

enum class Language : std::uint8_t { fortran, c, cxx, other };

constexpr std::string_view name_of(Language language) {
  switch (language) {
    case Language::fortran: return "Fortran";
    case Language::c: return "C";
    case Language::cxx: return "C++";
    case Language::other: break;
  }
  return "other";
}

constexpr const char* by_language(Language language, const char* fortran, const char* c, const char* cxx) {
  if (language == Language::fortran) return fortran;
  return language == Language::cxx ? cxx : c;
}

/// The machine that the doctor runs on.
struct System {
  enum class Kind : std::uint8_t { unix_like, windows, macos };
  Kind kind = Kind::unix_like;
  std::string description;  ///< "Debian GNU/Linux 12, Linux 6.1, x86_64"
  std::string machine;      ///< "x86_64"
  std::string c_library;    ///< "glibc 2.36"
  std::string package_manager;
  Path working_directory;
  Path windows_folder;
  bool under_wine = false;
};

/// A program, as it describes itself.
struct Tool {
  Words command;  ///< As the user would type it.
  Path path;      ///< Where PATH leads, links not followed.
  std::string banner;
  std::string version;
  Path installation;
  std::string distribution;  ///< For Windows toolchains: "MSYS2 UCRT64", "WinLibs"...

  /// The command with its program's full path, so that it runs from any folder.
  [[nodiscard]] Words invocation() const {
    Words words = command;
    words.at(0) = path.string();
    return words;
  }
  /// "C:\msys64\ucrt64\bin\gprof.exe  (MSYS2 UCRT64, GNU gprof 2.42)"
  [[nodiscard]] std::string origin() const {
    return fmt::format("{}  ({}{})", path.string(), distribution.empty() ? "" : distribution + ", ",
                       banner.empty() ? "gives no version" : banner);
  }
  [[nodiscard]] std::string name() const { return std::string(base_name(command.at(0))); }
  [[nodiscard]] std::string title() const { return version.empty() ? name() : name() + " " + version; }
};

enum class Family : std::uint8_t { gnu, clang, flang, intel, nvidia, lfortran, other };

struct Compiler : Tool {
  Family family = Family::other;
  Language language = Language::c;
  std::string target;
  /// Set when it would not even say what it is.
  std::optional<Execution> no_answer;
};

struct Gprof : Tool {};
struct Linker : Tool {};

/// Which compiler was meant, and whether it exists.
struct CompilerChoice {
  Words command;
  std::string origin;  ///< "--compiler", "FC", "CC", or empty for a default.
  std::optional<Path> path;
};

struct GprofChoice {
  Words command;
  std::optional<Path> path;
};

/// The compilers of the examined language, in PATH order. Links to one file count once.
struct CompilersOnPath {
  std::vector<Compiler> compilers;
};

/// The compilers that have the examined one's name and come later on PATH.
struct ShadowedCompilers {
  std::vector<Compiler> compilers;
};

/// A compiler that could have made the user's executable, for trying fixes on the probe.
struct MatchingCompiler {
  Words command;
};

/// The tools that the compiler's own installation holds.
struct OwnTools {
  std::optional<Path> gprof;
  std::optional<Path> linker;
};

/// The other gprofs on PATH, each tried on the data at hand.
struct OtherGprofs {
  std::vector<Gprof> working;
  std::vector<Gprof> failing;
};

}  // namespace fprofdoctor
