#pragma once

#include "model/profile_table.hpp"
#include "render/terminal.hpp"

namespace fprofdoctor {

/// Shows the first `most_rows` of each table, and sums up the rest.
std::string render_text(const ProfileTable& table, const TerminalStyle& style, std::size_t most_rows);

/// A share as a row of marks.
std::string bar(double share, std::size_t width = 20);

}  // namespace fprofdoctor
