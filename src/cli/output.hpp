// How a command's answer is written, and where it goes.
#pragma once

#include "host/user_files.hpp"
#include "report/formats.hpp"

namespace fprofdoctor::cli {

/// Throws InputError, which is better before the work than after it.
void require_folder_for(const std::string& output_file);

report::Redactor redactor_for(const report::OutputFormat& format, bool no_redact);
std::string report_text(const findings::Report& report, const report::OutputFormat& format,
                        const report::TerminalStyle& terminal, bool no_redact = false);

report::TerminalStyle style_for(const std::string& output_file);
/// To the file, or to standard output if there is none.
void deliver(const std::string& text, const std::string& output_file);

void tell_of(const std::vector<host::KeptFile>& kept);

}  // namespace fprofdoctor::cli
