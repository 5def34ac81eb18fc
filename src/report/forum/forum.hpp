#pragma once

#include "findings/report.hpp"
#include "report/vocabulary.hpp"

namespace fprofdoctor::report {

/// The longest post that Discourse takes.
inline constexpr std::size_t forum_limit = 32000;

/// For Discourse and GitHub.
std::string render_markdown(const Report& report);
/// For mailing lists: ASCII in 72 columns.
std::string render_plain(const Report& report);

}  // namespace fprofdoctor::report
