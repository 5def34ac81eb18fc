#pragma once

#include "gather/investigation.hpp"
#include "model/toolchain.hpp"

namespace fprofdoctor {

/// Asks a program for its version. `command` is how the user would call it.
Tool identify_tool(const Investigation& facts, Words command, const Path& path);

/// A command that the user gave as one string. The path of a program needs no quotes, even with a space in it.
Words command_from(const std::string& text, const Environment& environment);

/// The bare name if PATH leads there, and otherwise the whole path.
Words shortest_command(const Investigation& facts, const Path& path);

/// Every compiler on PATH, or those of one language.
std::vector<Compiler> list_compilers(const Investigation& facts, std::optional<Language> language);

/// The words with their relative paths made absolute, for use in another folder.
Words anchored(const Words& words);

}  // namespace fprofdoctor
