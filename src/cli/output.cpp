#include "cli/output.hpp"

#include "base/errors.hpp"
#include "checks/rule.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::cli {

void require_folder_for(const std::string& output_file) {
  if (!output_file.empty() && !host::is_folder(host::folder_of(output_file)))
    throw InputError(fmt::format("cannot write {}: its folder does not exist", output_file));
}

report::Redactor redactor_for(const report::OutputFormat& format, bool no_redact) {
  return format.is_for_sharing && !no_redact ? report::Redactor(host::identity()) : report::Redactor();
}

std::string report_text(const findings::Report& report, const report::OutputFormat& format,
                        const report::TerminalStyle& terminal, bool no_redact) {
  report::Style style{terminal};
  for (const checks::Check& check : checks::all_checks()) style.check_pages[check.id] = check.page;
  return format.write_report(redactor_for(format, no_redact)(report), style);
}

report::TerminalStyle style_for(const std::string& output_file) {
  report::TerminalStyle style;
  if (!output_file.empty() || !host::is_terminal(stdout)) return style;
  style.colour = host::wants_colour();
  style.width = std::min(style.width, host::terminal_width() - 1);
  return style;
}

void deliver(const std::string& text, const std::string& output_file) {
  host::stop_if_interrupted();
  host::clear_step();
  if (output_file.empty() || output_file == "-") {
    host::print_output(text);
  } else {
    tell_of(host::write_user_files({{output_file, text}}));
  }
}

void tell_of(const std::vector<host::KeptFile>& kept) {
  for (const auto& [was, is] : kept)
    host::print_message(fmt::format("the earlier {} is kept as {}", was.string(), is.string()));
}

}  // namespace fprofdoctor::cli
