#pragma once

#include "toolchain/tool.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::toolchain {

/// A guess, for a compiler that will not say.
Language language_by_name(const Strings& command);
/// Asks a compiler what it is. `presumed` is its language if its answer leaves that open.
Compiler identify_compiler(const Workspace& workspace, const Strings& command, const Path& path,
                           std::optional<Language> presumed = {});
/// ccache and its like stand in for the compiler that follows them on PATH.
bool is_launcher(const Path& path);
/// Every compiler on PATH, or those of one language.
std::vector<Compiler> list_compilers(const Workspace& workspace, std::optional<Language> language);

}  // namespace fprofdoctor::toolchain
