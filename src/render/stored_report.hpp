#pragma once

#include "model/report.hpp"

namespace fprofdoctor {

/// Nothing if the text is not one of our JSON reports. Throws InputError, naming `file`, if it is one that cannot be
/// read.
std::optional<Report> read_stored_report(std::string_view text, const std::string& file);

}  // namespace fprofdoctor
