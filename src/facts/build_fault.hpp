#pragma once

#include "facts/vocabulary.hpp"
#include "toolchain/build.hpp"

namespace fprofdoctor::facts {

/// Why the build failed or came out without profiling, found by building again with less.
struct BuildFault {
  enum class Cause : std::uint8_t { none, compiler, pg, flags, sources };
  struct BadFlag {
    Strings flag;
    Step step;
    bool fails_without_pg;
    Strings message;  ///< Empty if the build succeeded, without profiling.

    [[nodiscard]] Change removal() const { return {Change::Kind::remove_flag, flag, step}; }
  };
  Cause cause = Cause::none;
  std::vector<BadFlag> bad_flags;
  toolchain::Build plainest_failure;  ///< The simplest build that shows the fault.
};

}  // namespace fprofdoctor::facts
