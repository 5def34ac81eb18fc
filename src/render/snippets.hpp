#pragma once

#include "model/report.hpp"

namespace fprofdoctor {

/// Gives every fix its snippet.
void spell_fixes(Report& report);

}  // namespace fprofdoctor
