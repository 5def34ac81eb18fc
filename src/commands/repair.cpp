#include "model/repair.hpp"

#include "commands/commands.hpp"
#include "commands/common.hpp"
#include "formats/command_line.hpp"
#include "formats/gmon_writer.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "model/attribution.hpp"
#include "support/errors.hpp"
#include "support/printable.hpp"

namespace fprofdoctor {

namespace {

/// Nothing would be lost, but in a folder that holds no earlier repair the user would not look for it under a new name.
void protect_other_runs(const Path& profile, const Path& symbols) {
  const bool earlier_repair = try_read_file(symbols).value_or("").ends_with(" T <end_of_code>\n");
  for (const Path& file : {profile, symbols}) {
    if (is_file(file) && !earlier_repair) {
      throw InputError(
          fmt::format("{} exists, and is not from an earlier repair. Choose another folder with -o", file.string()));
    }
  }
}

}  // namespace

ExitStatus run_repair(const RepairOptions& options) {
  const Setup setup = setup_for_data(options.inputs, options.gprof);
  const Path folder = file_argument(options.folder);
  const Path profile = folder / "gmon.out";
  const Path symbols = folder / "symbols.txt";
  for (const Path& output : {profile, symbols}) protect_inputs(output, inputs_of(setup));
  protect_other_runs(profile, symbols);
  Workbench workbench{.show_step = show_step};
  const Investigation facts(setup, workbench);
  require_fitting_data(facts);

  const auto& repair = facts.need<Repair>();
  Rescue rescue;
  try {
    rescue = facts.need<Rescue>();
  } catch (const MissingFact& missing) {
    rescue.detail = missing.what();
  }
  stop_if_interrupted();
  tell_of(write_user_files_in(folder, {{profile, write_gmon(repair.gmon)}, {symbols, repair.symbols}}));

  Words lines{fmt::format("Wrote {} and {}: {}.", profile.string(), symbols.string(),
                          counted(repair.gmon.samples(), "sample"))};
  for (const std::string& change : repair.changes) lines.push_back("  " + change);
  for (const std::string& loss : repair.losses) lines.push_back("  " + loss);
  if (!facts.need<Image>().has_symbol_table)
    lines.emplace_back(
        "  the program is stripped, so its routines are listed by address; repair against an unstripped copy for "
        "names");
  const bool disagrees = rescue.gprof_ran && !rescue.agrees;
  const char* otherwise = disagrees ? "The check FAILED" : "Not checked";
  lines.push_back(fmt::format("{}: {}.", rescue.agrees ? "Checked" : otherwise, rescue.detail));
  // With no arcs, gprof refuses to print a call graph.
  const Words flat_only = repair.gmon.arcs.empty() ? Words{"-p"} : Words{};
  const Words command = facts.need<GprofChoice>().command + flat_only +
                        Words{"-S", symbols.string(), setup.executable.string(), profile.string()};
  lines += Words{"", "Read it with:", "  " + command_text(command, host_shell)};
  for (std::string& line : lines) line = printable(line);
  print_output(join(lines, "\n") + "\n");
  return disagrees ? exit_findings : exit_clean;
}

}  // namespace fprofdoctor
