// The JSON formats are a public interface: fields may be added, and never changed or removed.
#pragma once

#include "findings/judged_profile.hpp"
#include "findings/report.hpp"
#include "profile/table.hpp"
#include "report/vocabulary.hpp"

namespace fprofdoctor::report {

inline constexpr int json_schema = 1;

std::string render_json(const Report& report);
std::string render_json(const findings::JudgedProfile& profile);

/// Nothing if the text is not one of our JSON reports. Throws InputError, naming `file`, if it is one that cannot be
/// read.
std::optional<Report> read_stored_report(std::string_view text, const std::string& file);

}  // namespace fprofdoctor::report
