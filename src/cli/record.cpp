#include "base/errors.hpp"
#include "base/shell.hpp"
#include "cli/commands.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "record/bare_recording.hpp"

namespace fprofdoctor::cli {

namespace {

/// One line, and only from rank 0, unless a node lacks the program.
void tell_outcome(const record::BareResult& result, const record::Launch& launch, bool quiet) {
  Strings news = result.troubles;
  if (!result.saved_in.empty() && !quiet) {
    news.push_back("to see the recording: " +
                   command_text({"fprofdoctor", "profile", file_argument(result.saved_in.string())}, host::host_shell));
  }
  const bool has_started = result.execution.ending != host::Execution::Ending::not_started;
  if (!news.empty() && (launch.speaks() || !has_started)) host::print_message(join(news, "; "));
}

}  // namespace

ExitStatus run_record(const RecordOptions& options) {
  if (options.process.has_value() != options.command.empty())
    throw InputError("record needs either a command or --pid, as in: fprofdoctor record -- ./app input.dat");
  const record::BarePlan plan{options.command, options.process,    options.process ? options.seconds : options.timeout,
                              options.output,  !options.no_source, record::own_launch()};
  const record::BareResult result = record::record_bare(plan);
  tell_outcome(result, plan.launch, options.quiet);
  if (!options.process) host::end_as(result.execution);
  return result.saved_in.empty() ? exit_bad_input : exit_clean;
}

ExitStatus run_profile_as_rank(const ProfileOptions& options) {
  const record::Launch launch = record::own_launch();
  if (options.build || options.inputs.size() != 1 || host::is_folder(options.inputs[0]) || options.run.no_record) {
    if (!launch.speaks()) return exit_bad_input;
    throw ErrorWithAdvice("every rank would print a report of its own",
                          "Build the program with -g, and put this after srun or mpirun:\n"
                          "  fprofdoctor record -o run -- ./PROGRAM\nThen type: fprofdoctor profile run");
  }
  const std::string& program = options.inputs[0];
  const bool is_here = host::is_file(program) && !Path(program).has_parent_path();
  if (launch.speaks())
    host::print_message("no rank can show the whole job, so each acts as \"fprofdoctor record\" and saves its part");
  const record::BareResult result = record::record_bare(
      {.command = split_command(options.run.runner, host::host_shell) +
                  Strings{is_here ? (Path(".") / program).string() : program} + options.run.arguments,
       .seconds = options.run.timeout,
       .place = options.run.record,
       .with_source = !options.no_source,
       .launch = launch});
  tell_outcome(result, launch, false);
  return result.execution.succeeded() || result.execution.was_stopped() ? exit_clean : exit_findings;
}

}  // namespace fprofdoctor::cli
