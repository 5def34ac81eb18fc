#pragma once

#include "model/facts.hpp"

namespace fprofdoctor {

/// How -pg itself, with no other flag to blame, fails with this compiler.
enum class PgFailure : std::uint8_t { none, refused, ignored, no_runtime };

PgFailure pg_failure(const Facts& facts);

/// Whether a linker's message says that the C library lacks what -pg needs.
bool names_profiling_runtime(std::string_view message);

}  // namespace fprofdoctor
