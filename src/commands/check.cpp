#include <algorithm>

#include "commands/commands.hpp"
#include "commands/common.hpp"
#include "engine/examine.hpp"
#include "formats/command_line.hpp"
#include "formats/file_kind.hpp"
#include "gather/inputs.hpp"
#include "gather/tools.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "render/forum.hpp"
#include "render/json.hpp"
#include "render/redaction.hpp"

#include "gather/target.hpp"
#include "render/json.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

Words flags_from(const Words& texts) { return split_command(join(texts), host_shell); }

Setup setup_from(const CheckOptions& options, const Environment& environment) {
  Setup setup{.compiler = command_from(options.compiler, environment),
              .gprof = command_from(options.gprof, environment),
              .runner = command_from(options.runner, environment),
              .run = options.run,
              .arguments = options.arguments,
              .wants_lines = options.lines,
              .timeout = options.timeout};
  if (!setup.runner.empty() && !environment.find(setup.runner[0]))
    throw InputError(fmt::format("--runner: there is no program named {}", setup.runner[0]));
  const auto add = [](Words& flags, const Words& more) {
    for (const std::string& flag : more) {
      if (flag != "-pg" && flag != "-g") flags.push_back(flag);
    }
  };
  add(setup.compile_flags, flags_from(options.flags));
  add(setup.link_flags, flags_from(options.flags) + flags_from(options.link_flags));
  return setup;
}

void choose_profiler(const CheckOptions& options, Setup& setup) {
  std::string name = options.profiler;
  if (name.empty())
    name = !setup.executable.empty() && is_macho(read_file(setup.executable, sniff_size)) ? "instruments" : "gprof";
  if (name == "gprof") return;
  setup = with_changes(setup, {{Change::Kind::use_profiler, {name}}});
  setup.wants_lines = true;
}

void require_sense(const CheckOptions& options, const Setup& setup) {
  if (options.all && !options.inputs.empty()) throw InputError("--all probes compilers, and takes no files");
  if (options.run && setup.executable.empty() && setup.sources.empty())
    throw InputError("--run needs a program, or sources to build one from");
  if (options.run && setup.profiler != "gprof")
    throw InputError("--run watches a program that was built for gprof, and the profiler is " + setup.profiler);
  if (options.verify && (!options.run || setup.sources.empty()))
    throw InputError("--verify builds and runs again, so it needs source files and --run");
  if (!options.arguments.empty() && !options.run)
    throw InputError("what follows -- is for the program, and needs --run");
}

std::string rendered(const Report& report, const CheckOptions& options) {
  if (options.format == "json") return render_json(report);
  if (options.format == "text") {
    TerminalStyle style = style_for(options.output);
    style.verbose = options.verbose;
    return render_text(report, style);
  }
  const Report shared = options.no_redact ? report : redacted(report, identity());
  return options.format == "markdown" ? render_markdown(shared) : render_plain(shared);
}

ExitStatus conclude(const Report& report, const CheckOptions& options) {
  const std::string text = rendered(report, options);
  try {
    deliver(text, options.output);
  } catch (const InputError&) {
    // What was seen of a run cannot be had again without another.
    if (options.run && !options.output.empty()) print_output(text);
    throw;
  }
  if (report.doctor_faulted) return exit_fault;
  return report.verdict == Verdict::broken || report.verdict == Verdict::misleading ? exit_findings : exit_clean;
}

}  // namespace

ExitStatus run_check(const CheckOptions& options) {
  std::set<CheckId> ignored;
  for (const std::string& name : options.ignored) ignored.insert(check_named(name).id);
  Workbench workbench{.show_step = show_step, .tell = print_message};
  Setup setup = setup_from(options, workbench.environment);
  const Words choices = take_inputs(options.inputs, setup);
  choose_profiler(options, setup);
  require_sense(options, setup);
  protect_inputs(options.output, inputs_of(setup));
  // Better now than after the work is done.
  if (!options.output.empty() && !is_folder(folder_of(options.output))) {
    throw InputError(fmt::format("cannot write {}: its folder does not exist", options.output));
  }

  std::optional<Report> stored = !target_of(setup).is_here() && setup.texts.size() == 1
                                     ? read_stored_report(*setup.texts[0].text, setup.texts[0].file)
                                     : std::nullopt;
  if (stored) return conclude(*stored, options);

  Report report =
      examine(setup, {ignored, options.all, options.verify, options.build_system, options.invocation}, workbench);
  report.choices = choices + report.choices;
  report.invocation = command_text(options.invocation, host_shell);

  return conclude(report, options);
}

}  // namespace fprofdoctor
