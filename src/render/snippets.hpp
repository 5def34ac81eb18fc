#pragma once

#include "model/report.hpp"

namespace fprofdoctor {

/// What --build-system accepts.
Words build_system_names();

std::string snippet_of(const Fix& fix, const Recipe& recipe);
/// Whether the snippet is an edit to the user's build files, and not commands that stand alone.
bool is_spelled_for_build_files(const Fix& fix, const Recipe& recipe);
/// The commands by which a change reads the profile. The snippet prints these, and the verifier runs them.
std::vector<Words> reading_commands(const Change& change, const Recipe& recipe);

}  // namespace fprofdoctor
