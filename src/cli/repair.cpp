#include "gprof/repair.hpp"
#include "base/errors.hpp"
#include "base/printable.hpp"
#include "base/shell.hpp"
#include "binary/image.hpp"
#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/output.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/profiling.hpp"
#include "facts/tools.hpp"
#include "gprof/gmon/writer.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/user_files.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::cli {

namespace {

/// Nothing would be lost, but in a folder that holds no earlier repair the user would not look for it under a new name.
void protect_other_runs(const Path& profile, const Path& symbols) {
  const bool earlier_repair = host::try_read_file(symbols).value_or("").ends_with(" T <end_of_code>\n");
  for (const Path& file : {profile, symbols}) {
    if (host::is_file(file) && !earlier_repair) {
      throw InputError(
          fmt::format("{} exists, and is not from an earlier repair. Choose another folder with -o", file.string()));
    }
  }
}

}  // namespace

ExitStatus run_repair(const RepairOptions& options) {
  const facts::Setup setup = setup_for_data(options.inputs, options.gprof);
  const Path folder = file_argument(options.folder);
  const Path profile = folder / "gmon.out";
  const Path symbols = folder / "symbols.txt";
  for (const Path& output : {profile, symbols}) protect_inputs(output, inputs_of(setup));
  protect_other_runs(profile, symbols);
  toolchain::Context context{.show_step = host::show_step};
  const diagnose::Investigation facts(setup, context);
  diagnose::require_fitting_data(facts);

  const auto& repair = facts.need<gprof::Repair>();
  gprof::RepairCheck repair_check;
  try {
    repair_check = facts.need<gprof::RepairCheck>();
  } catch (const facts::MissingFact& missing) {
    repair_check.detail = missing.what();
  }
  host::stop_if_interrupted();
  tell_of(host::write_user_files_in(folder, {{profile, gprof::write_gmon(repair.gmon)}, {symbols, repair.symbols}}));

  Strings lines{fmt::format("Wrote {} and {}: {}.", profile.string(), symbols.string(),
                            counted(repair.gmon.samples(), "sample"))};
  for (const std::string& change : repair.changes) lines.push_back("  " + change);
  for (const std::string& loss : repair.losses) lines.push_back("  " + loss);
  if (!facts.need<binary::Image>().has_symbol_table)
    lines.emplace_back(
        "  the program is stripped, so its routines are listed by address; repair against an unstripped copy for "
        "names");
  const bool disagrees = repair_check.gprof_ran && !repair_check.agrees;
  const char* otherwise = disagrees ? "The check FAILED" : "Not checked";
  lines.push_back(fmt::format("{}: {}.", repair_check.agrees ? "Checked" : otherwise, repair_check.detail));
  // With no arcs, gprof refuses to print a call graph.
  const Strings flat_only = repair.gmon.arcs.empty() ? Strings{"-p"} : Strings{};
  const Strings command = facts.need<facts::GprofChoice>().command + flat_only +
                          Strings{"-S", symbols.string(), setup.executable.string(), profile.string()};
  lines += Strings{"", "Read it with:", "  " + command_text(command, host::host_shell)};
  for (std::string& line : lines) line = printable(line);
  host::print_output(join(lines, "\n") + "\n");
  return disagrees ? exit_findings : exit_clean;
}

}  // namespace fprofdoctor::cli
