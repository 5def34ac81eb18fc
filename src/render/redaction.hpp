#pragma once

#include "model/identity.hpp"
#include "model/report.hpp"

namespace fprofdoctor {

/// Replaces this user's name, host and home folder, and the name in anyone's home folder.
std::string redacted(std::string_view text, const Identity& identity);
Report redacted(Report report, const Identity& identity);

}  // namespace fprofdoctor
