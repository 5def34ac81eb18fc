#pragma once

#include "project/build_script.hpp"
#include "project/make/rules.hpp"
#include "project/make/variables.hpp"

namespace fprofdoctor::project {

std::vector<BuildCommand> read_makefile(std::string_view text, const FileLookup& lookup);
/// As make would read it with these variables, which it changes.
std::vector<MakeRule> read_make_rules(std::string_view text, const FileLookup& lookup, MakeVariables& variables);

}  // namespace fprofdoctor::project
