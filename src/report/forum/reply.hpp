#pragma once

#include "findings/report.hpp"
#include "report/forum/post_parts.hpp"

namespace fprofdoctor::report {

/// The causes and what to do about them, and no more: its reader did not ask for a report, and may not have the doctor.
void write_reply(const findings::Report& report, PostParts& post);

}  // namespace fprofdoctor::report
