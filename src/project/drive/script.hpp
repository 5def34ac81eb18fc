// The recipe: a script in plain sh, or on Windows a batch file, which the doctor both prints and runs.
#pragma once

#include "host/environment.hpp"
#include "project/build_system.hpp"
#include "toolchain/probe.hpp"

namespace fprofdoctor::project {

/// Where a build system that needs a folder of its own gets it.
inline constexpr std::string_view build_folder = "build-profiling";
inline constexpr std::string_view tools_folder = ".profiling";

/// The whole script. It runs in the top folder of a copy, and needs nothing of the doctor's.
std::string script_for(const Drive& drive, const host::Environment& environment);

/// By its name alone. MPI's and Cray's wrappers count.
bool is_compiler_command(std::string_view name);
/// What each call of a compiler gets.
Strings added_flags(const Drive& drive);
/// The recipe's folder of tools, or a file in it, as a quoted word.
std::string tool_file(std::string_view name, Shell shell);
/// The lines that write one.
Strings tool_file_lines(std::string_view name, const Strings& content, Shell shell = Shell::sh);
/// The lines of a file in the folder `tools`, beside this one.
Strings lines_of_tool(std::string_view file);
std::vector<toolchain::EmbeddedFile> recipe_tools();

}  // namespace fprofdoctor::project
