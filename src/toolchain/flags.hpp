// What compiler flags mean. Later flags override earlier ones.
#pragma once

#include "base/text.hpp"

namespace fprofdoctor::toolchain {

/// Whether the next word belongs to this flag, as in "-I dir".
bool takes_argument(std::string_view flag);
/// Each flag with its argument.
std::vector<Strings> group_flags(const Strings& flags);

/// The last -O flag, spelled in full; nothing if there is none.
std::optional<std::string> optimisation_level(const Strings& flags);
/// Whether the compiler may merge routines into their callers, at this level.
bool allows_inlining(const Strings& flags, std::string_view level);

/// Whether `on` is given and `off` does not follow it.
bool is_switched_on(const Strings& flags, std::string_view on, std::string_view off);

/// Flags that undo -pg, whether or not the build then fails.
bool defeats_profiling(std::string_view flag);
/// Flags that leave the executable without a symbol table.
bool strips_symbols(std::string_view flag);
bool strips_local_symbols(std::string_view flag);

}  // namespace fprofdoctor::toolchain
