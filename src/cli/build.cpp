#include "base/shell.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/output.hpp"
#include "diagnose/build_report.hpp"
#include "host/console.hpp"
#include "host/platform.hpp"
#include "report/formats.hpp"

namespace fprofdoctor::cli {

ExitStatus run_build(const BuildOptions& options) {
  toolchain::Context context{.show_step = host::show_step, .tell = host::print_message};
  facts::Setup setup = setup_for_project(options.folder, options.project, options.arguments);
  setup.project.out = options.out;
  setup.timeout = options.timeout;
  findings::Report report = diagnose::report_on_build(diagnose::Investigation(setup, context));
  report.invocation = command_text(options.invocation, host::host_shell);
  deliver(report_text(report, report::format_named(options.format), style_for("")), "");
  return status_of(report);
}

}  // namespace fprofdoctor::cli
