#pragma once

#include "base/language.hpp"
#include "base/path.hpp"
#include "host/execution.hpp"

namespace fprofdoctor::toolchain {

/// A program, as it describes itself.
struct Tool {
  Strings command;  ///< As the user would type it.
  Path path;        ///< Where PATH leads, links not followed.
  std::string banner;
  std::string version;
  Path installation;
  std::string distribution;  ///< For Windows toolchains: "MSYS2 UCRT64", "WinLibs"...

  /// The command with its program's full path, so that it runs from any folder.
  [[nodiscard]] Strings invocation() const {
    Strings words = command;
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

struct Compiler : Tool {
  Family family = Family::other;
  Language language = Language::c;
  std::string target;
  /// Set when it would not even say what it is.
  std::optional<host::Execution> no_answer;
};

struct Gprof : Tool {};
struct Linker : Tool {};

}  // namespace fprofdoctor::toolchain
