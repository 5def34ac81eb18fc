#include "engine/details.hpp"

#include "analysis/findings.hpp"
#include "formats/binary_reader.hpp"
#include "formats/command_line.hpp"
#include "formats/flat_profile.hpp"
#include "formats/tool_identity.hpp"
#include "gather/target.hpp"
#include "host/files.hpp"
#include "model/debug_info.hpp"
#include "model/probe.hpp"
#include "support/printable.hpp"

namespace fprofdoctor {

namespace {

Words system_lines(const Investigation& facts) {
  const auto& system = facts.need<System>();
  Words lines{system.description};
  if (!system.c_library.empty()) lines.push_back("C library: " + system.c_library);
  lines.push_back(fmt::format("fprofdoctor {} ({})", FPROFDOCTOR_VERSION, binary_reader_name()));
  for (const char* name : {"FC", "CC", "GMON_OUT_PREFIX", "OMP_NUM_THREADS", "LD_PROFILE", "MSYSTEM"}) {
    if (facts.environment().has(name)) lines.push_back(fmt::format("{}={}", name, facts.environment().get(name)));
  }
  // Redaction hides these paths, and with them the traits that break tools.
  std::vector<std::pair<const char*, Path>> places{{"The working directory", working_directory()}};
  if (!facts.setup().executable.empty()) places.emplace_back("The program", absolute_path(facts.setup().executable));
  if (const auto* compiler = facts.find<Compiler>()) places.emplace_back("The compiler", compiler->path);
  for (const auto& [what, path] : places) {
    if (contains(path.string(), " ")) lines.push_back(fmt::format("{}'s path has a space in it", what));
    if (ascii_only(path.string()) != path.string())
      lines.push_back(fmt::format("{}'s path has a non-ASCII letter in it", what));
  }
  return lines;
}

Words tool_lines(const Investigation& facts) {
  Words lines;
  const auto add = [&](std::string_view role, const Tool* tool) {
    if (tool == nullptr) return;
    lines.push_back(fmt::format("{:<9}{}", role, tool->banner.empty() ? "(gives no version)" : tool->banner));
    lines.push_back(fmt::format(
        "{:<9}{}", "", tool->path.string() + (tool->distribution.empty() ? "" : "  (" + tool->distribution + ")")));
  };
  add("compiler", facts.find<Compiler>());
  add("linker", facts.find<Linker>());
  add("gprof", facts.find<Gprof>());
  if (!facts.setup().runner.empty()) lines.push_back("runner   " + command_text(facts.setup().runner));
  if (!has_known_answer(facts)) return lines;
  Words folders;
  const auto is_relevant = [](std::string_view name) {
    return name == "ld" || is_gprof_name(name) || parse_compiler_name(name);
  };
  for (const Path& tool : facts.environment().find_matching(is_relevant))
    add_once(folders, tool.parent_path().string());
  for (const std::string& folder : folders) lines.push_back("on PATH  " + folder);
  return lines;
}

Words build_lines(const Investigation& facts) {
  Words lines;
  if (const auto* build = facts.find<Build>()) {
    for (const Execution& compile : build->compiles) lines.push_back(command_text(compile.command));
    if (build->link) lines.push_back(command_text(build->link->command));
    return build->executable ? lines : lines + build->complaint();
  }
  for (const Unit& unit : facts.need<DebugInfo>().units) {
    if (unit.users && lines.size() < 6) lines.push_back(fmt::format("{}: {}", base_name(unit.name), unit.producer));
  }
  if (lines.empty()) lines = facts.need<Image>().recorded_switches;
  return lines.empty() ? Words{"The program does not record its flags."} : lines;
}

Words program_lines(const Investigation& facts) {
  const auto& image = facts.need<Image>();
  const auto& found = facts.need<Instrumentation>();
  Words lines{fmt::format("{}: {}, {}", image.name(), image.description(),
                          image.has_symbol_table ? counted(image.symbols.size(), "symbol") : "stripped")};
  lines.push_back(image.libraries.empty() ? "statically linked" : "needs " + listed(image.libraries, 12));
  if (!found.hook.empty())
    lines.push_back(fmt::format("calls {} from {}", found.hook, counted(found.sites.size(), "place")));
  if (image.format == Format::pe)
    lines.push_back(fmt::format("base {:#x}, DYNAMIC_BASE {}", image.base, image.dynamic_base ? "on" : "off"));
  return lines;
}

Words process_lines(const Run& run) {
  Words lines;
  for (const Watch::Process& process : run.watch.traced() ? run.watch.processes : std::vector<Watch::Process>()) {
    const std::string ending =
        process.replaced_by.empty() ? process.ending.how_it_ended() : "became " + process.replaced_by;
    if (lines.size() == 16) break;
    lines.push_back(fmt::format("{}{}: {}, {:.2f} s of CPU, {}; {} in {}", process.title(),
                                process.forked ? " (forked)" : "", counted(process.threads, "thread"),
                                process.ending.cpu_seconds(), counted(process.ticks, "tick"), ending,
                                process.directory.string()));
  }
  for (const Path& file : run.written) {
    if (lines.size() < 24) lines.push_back("wrote " + file.string());
  }
  return lines;
}

Words run_lines(const Investigation& facts) {
  const Execution& run = facts.need<Run>().execution;
  return Words{fmt::format("{}; {:.2f} s wall, {:.2f} s user, {:.2f} s system", run.how_it_ended(), run.wall_seconds,
                           run.user_seconds, run.system_seconds)} +
         first_lines(run.errors, 5) + process_lines(facts.need<Run>());
}

Words profile_lines(const Investigation& facts) {
  const auto& files = facts.need<Profiles>().files;
  Words lines;
  for (const ProfileFile& file : at_most(4, files)) {
    const Gmon& gmon = file.gmon;
    lines.push_back(fmt::format("{}: {}, {} zero; {}", file.name(), counted(gmon.size, "byte"),
                                percent(static_cast<double>(gmon.null_bytes), static_cast<double>(gmon.size)),
                                gmon.damage ? "damaged" : gmon.description()));
    lines.push_back(fmt::format("  {}, {} at {} Hz, {}", range_text(gmon.range()), counted(gmon.samples(), "sample"),
                                gmon.rate, counted(gmon.arcs.size(), "arc")));
  }
  if (files.size() > 4) lines.push_back(fmt::format("and {} more", files.size() - 4));
  return lines;
}

Words gprof_lines(const Investigation& facts) {
  const auto& run = facts.need<GprofRun>();
  Words lines = first_lines(run.execution.errors, 4);
  for (const std::string_view line :
       split_lines(run.only_opened ? "" : std::string_view(run.execution.output).substr(0, 8000))) {
    // The routines without time or calls are there only because the doctor asks for them.
    if (lines.size() == 15 || !parse_flat_profile(line).idle.empty()) break;
    if (!trim(line).empty()) lines.emplace_back(line);
  }
  return lines;
}

}  // namespace

std::vector<Detail> details_of(const Investigation& facts) {
  std::vector<Detail> details;
  // This machine is not the one that the text is about.
  if (!facts.target().is_here()) return details;
  for (const auto& [title, describe] : {std::pair{"System", &system_lines},
                                        {"Tools", &tool_lines},
                                        {"Compile and link", &build_lines},
                                        {"Program", &program_lines},
                                        {"Run", &run_lines},
                                        {"Profile data", &profile_lines},
                                        {"First rows from gprof -b -p", &gprof_lines}}) {
    try {
      if (Words lines = describe(facts); !lines.empty()) details.push_back({title, std::move(lines)});
    } catch (const MissingFact&) {
      continue;
    }
  }
  return details;
}

}  // namespace fprofdoctor
