#pragma once

#include "gprof/flat_table.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::posts {

/// The user's texts, without decoration.
struct Pasted {
  struct Compiler {
    std::string name;
    Language language;
  };
  std::string text;
  gprof::FlatTable flat;
  bool windows = false;
  bool macos = false;
  bool complains = false;
  std::optional<Compiler> compiler;  ///< The first that is named.
};

Pasted read_pasted(std::string text, const project::BuildScript& script);

}  // namespace fprofdoctor::posts
