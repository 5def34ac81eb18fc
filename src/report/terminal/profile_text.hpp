#pragma once

#include "profile/table.hpp"
#include "report/terminal/terminal.hpp"

namespace fprofdoctor::report {

/// Shows the first `most_rows` of each table, and sums up the rest.
std::string render_profile_text(const profile::ProfileTable& table, const TerminalStyle& style, std::size_t most_rows);

/// A share as a row of marks.
std::string bar(double share, std::size_t width = 20);

}  // namespace fprofdoctor::report
