#pragma once

#include "model/report.hpp"

namespace fprofdoctor {

/// What --build-system accepts.
Words build_system_names();

/// Gives every fix its snippet, spelled for the report's Recipe.
void spell_fixes(Report& report);

}  // namespace fprofdoctor
