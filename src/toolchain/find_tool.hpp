#pragma once

#include "host/environment.hpp"
#include "toolchain/tool.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::toolchain {

/// Asks a program for its version. `command` is how the user would call it.
Tool identify_tool(const Workspace& workspace, Strings command, const Path& path);

/// A command that the user gave as one string. The path of a program needs no quotes, even with a space in it.
Strings command_from(const std::string& text, const host::Environment& environment);

/// The bare name if PATH leads there, and otherwise the whole path.
Strings shortest_command(const Workspace& workspace, const Path& path);

/// The words with their relative paths made absolute, for use in another folder.
Strings anchored(const Strings& words);

}  // namespace fprofdoctor::toolchain
