#pragma once

#include "model/binary.hpp"
#include "model/toolchain.hpp"

namespace fprofdoctor {

/// One compiled source file, as its debug information describes it.
struct Unit {
  std::string name;
  std::string directory;
  std::string producer;
  Language language = Language::other;
  std::vector<Range> ranges;
  bool has_lines = false;
  bool users = false;  ///< Not start-up or runtime code.

  [[nodiscard]] bool made_at_link() const { return name == "<artificial>"; }
};

struct DebugInfo {
  Path file;
  std::vector<Unit> units;  ///< Empty without -g.
};

/// A routine of the source, or a copy of one that was inlined.
struct Scope {
  std::string name;  ///< module::host::inner
  std::string file;
  std::uint32_t line = 0;
  std::vector<Range> ranges;
  unsigned inline_depth = 0;  ///< 0 for a routine that stands alone.
  std::string host;           ///< For an inlined copy, the routine that holds it.
  bool is_main_program = false;
  bool fortran = false;
};

/// The user's inlined routines, and the Fortran routines, whose symbols do not tell their full names.
struct Scopes {
  std::vector<Scope> scopes;
};

/// The same, with every routine of every language.
struct AllScopes : Scopes {};

struct LineTable {
  struct Row {
    Range range;
    std::uint32_t file = 0;
    std::uint32_t line = 0;
  };
  Words files;
  std::vector<Row> rows;  ///< By address.
};

/// How the user's units were optimised.
struct Optimisation {
  struct Entry {
    std::string unit;
    std::string level;  ///< "-O0", "-O2", "-Ofast"...
    bool inlines = false;
  };
  std::vector<Entry> entries;  ///< At least one.
  std::string source;          ///< Where the flags were read.
};

}  // namespace fprofdoctor
