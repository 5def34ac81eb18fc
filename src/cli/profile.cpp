#include <optional>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/output.hpp"
#include "cli/profile_inputs.hpp"
#include "host/console.hpp"
#include "host/platform.hpp"
#include "profile/baseline.hpp"
#include "report/formats.hpp"

namespace fprofdoctor::cli {

namespace {

std::string profile_text(const report::OutputFormat& format, profile::ProfileTable table, profile::Profile whole,
                         const ProfileOptions& options) {
  const report::Redactor cleared = redactor_for(format, options.no_redact);
  if (format.export_profile != nullptr) return format.export_profile(cleared(std::move(whole)));
  if (format.write_page != nullptr) return format.write_page(cleared(profile::survey_of(whole, std::move(table))));
  return format.write_profile(cleared(std::move(table)), {style_for(options.output), options.top});
}

/// A viewer's format cannot hold a report, so that goes to the screen.
void deliver_failure(findings::Report report, const report::OutputFormat& format, const ProfileOptions& options) {
  report.invocation = command_text(options.invocation, host::host_shell);
  const bool fits = format.write_report != nullptr;
  const std::string output = fits ? options.output : "";
  deliver(report_text(report, fits ? format : report::format_named("text"), style_for(output), options.no_redact),
          output);
  if (!output.empty() && output != "-") host::print_message(fmt::format("the build failed; {} says why", output));
}

void require_sense(const ProfileOptions& options, const report::OutputFormat& format) {
  if (!options.run.wanted && (!options.run.runner.empty() || !options.run.record.empty()))
    throw InputError("--runner and --record are for a run, and need --run");
  if (options.build && (!options.run.wanted || options.inputs.size() != 1))
    throw InputError("--build needs one project's folder, and --run. To build alone: fprofdoctor build DIR -o OUT");
  if (!options.build &&
      !(options.project.system + options.project.program + join(options.project.argument_texts)).empty())
    throw InputError("--program, --build-args and --build-system need --build");
  if (!options.build && (options.count_calls || !options.project.flag_texts.empty()))
    throw InputError("--count-calls and --flags change how a project is built, and need --build");
  require_folder_for(options.output);
  if (format.is_binary && (options.output.empty() || options.output == "-"))
    throw InputError(fmt::format("--format {} is not text. Name a file for it with -o", format.name));
  if (format.export_profile != nullptr && !options.baseline.empty())
    throw InputError(
        fmt::format("--format {} holds one profile, so it cannot have --baseline. Export each by itself", format.name));
}

}  // namespace

ExitStatus run_profile(const ProfileOptions& options) {
  const report::OutputFormat& format = report::format_named(options.format);
  require_sense(options, format);
  // First, since a run may move it aside, and must not be spent if it cannot be read.
  const std::optional<LoadedTable> before =
      options.baseline.empty() ? std::nullopt : std::optional(table_from_files({options.baseline}, options));
  LoadedTable loaded = options.run.wanted ? table_from_run(options) : table_from_files(options.inputs, options);
  if (loaded.failed_build) {
    deliver_failure(*loaded.failed_build, format, options);
    return exit_findings;
  }
  profile::ProfileTable& table = loaded.table;
  if (before) profile::compare_with(table, before->table);
  if (before && before->table.source != table.source)
    table.remarks.emplace_back(
        "One of the two is a gmon.out, which lacks the time in libraries, so that time shows as a change.");
  deliver(profile_text(format, std::move(table), std::move(loaded.profile), options), options.output);
  return loaded.is_damaged || loaded.run_failed ? exit_findings : exit_clean;
}

}  // namespace fprofdoctor::cli
