// Which tools were meant, and which others there are.
#pragma once

#include "facts/vocabulary.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::facts {

/// Which compiler was meant, and whether it exists.
struct CompilerChoice {
  Strings command;
  std::string origin;  ///< "--compiler", "FC", "CC", or empty for a default.
  std::optional<Path> path;
};

struct GprofChoice {
  Strings command;
  std::optional<Path> path;
};

/// The compilers of the examined language, in PATH order. Links to one file count once.
struct CompilersOnPath {
  std::vector<toolchain::Compiler> compilers;
};

/// The compilers that have the examined one's name and come later on PATH.
struct ShadowedCompilers {
  std::vector<toolchain::Compiler> compilers;
};

/// A compiler that could have made the user's executable, for trying fixes on the probe.
struct MatchingCompiler {
  Strings command;
};

/// The tools that the compiler's own installation holds.
struct OwnTools {
  std::optional<Path> gprof;
  std::optional<Path> linker;
};

/// The other gprofs on PATH, each tried on the data at hand.
struct OtherGprofs {
  std::vector<toolchain::Gprof> working;
  std::vector<toolchain::Gprof> failing;
};

}  // namespace fprofdoctor::facts
