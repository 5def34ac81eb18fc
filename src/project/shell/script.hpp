#pragma once

#include "project/build_script.hpp"

namespace fprofdoctor::project {

/// A recipe is sh from a Makefile, which has had its room already.
enum class ScriptKind : std::uint8_t { sh, recipe, batch, pasted };
std::vector<BuildCommand> read_script(std::string_view text, ScriptKind kind, const FileLookup& lookup);

}  // namespace fprofdoctor::project
