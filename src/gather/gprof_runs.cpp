#include <set>

#include "analysis/distortion.hpp"
#include "analysis/findings.hpp"
#include "analysis/gprof_trust.hpp"
#include "analysis/naming.hpp"
#include "analysis/repair.hpp"
#include "formats/flat_profile.hpp"
#include "formats/gmon_writer.hpp"
#include "formats/tool_identity.hpp"
#include "gather/gatherers.hpp"
#include "gather/tools.hpp"
#include "host/files.hpp"

namespace fprofdoctor {

namespace {

/// Without debug information, gprof's time grows with the square of the number of symbols.
bool is_large(const Investigation& facts) { return facts.need<CodeMap>().routines.size() > 4000; }

bool predicts_fault(const Investigation& facts) {
  const auto* forecast = facts.find<Forecast>();
  if (forecast == nullptr) return false;
  const auto& truth = facts.need<Totals>();
  double moved = 0;
  for (const Transfer& transfer : forecast->transfers) {
    if (transfer.reason != Transfer::Reason::bucket_edge) moved += transfer.samples;
    if (transfer.calls > 0 && truth.is_material(truth.samples[transfer.routine])) return true;
  }
  return truth.is_material(moved);
}

GprofRun call_gprof(const Investigation& facts, const Tool& gprof, const Words& options,
                    const std::vector<Path>& profiles) {
  facts.announce("running " + gprof.name());
  Words words = gprof.invocation() + Words{"-b", "-p", "--no-demangle"} + options;
  words.push_back(absolute_path(facts.need<Image>().path).string());
  for (const Path& profile : profiles) words.push_back(absolute_path(profile).string());
  Command command = facts.tool_command(words);
  command.deadline_seconds = facts.setup().timeout.value_or(20);
  command.memory_cap = (std::uint64_t{2} << 30U) + 8 * size_of(facts.need<Image>().path);
  command.output_cap += 4 * facts.need<Image>().string_table.size() + 100 * facts.need<Image>().symbols.size();
  GprofRun run{facts.run(command)};
  run.flat = parse_flat_profile(run.execution.output);
  return run;
}

GprofRun report_by(const Investigation& facts, const Tool& gprof, bool only_open) {
  std::vector<Path> paths;
  for (const ProfileFile& file : facts.need<Profiles>().files) paths.push_back(file.path);
  if (!only_open) return call_gprof(facts, gprof, {"-z"}, paths);
  // A symbol file of one line spares gprof the slow part.
  const Path symbols = facts.new_folder("gprof") / "symbols.txt";
  write_scratch_file(symbols, "0 T program\n");
  GprofRun run = call_gprof(facts, gprof, {"-S", symbols.string()}, {paths.front()});
  run.only_opened = true;
  return run;
}

std::optional<std::string> failure_of(const GprofRun& run, const Investigation& facts) {
  return gprof_failure(run, facts.need<Forecast>().prediction, facts.need<Profile>(), facts.need<Module>(),
                       has_known_answer(facts));
}

}  // namespace

GprofFailure gather_gprof_failure(const Investigation& facts) { return {failure_of(facts.need<GprofRun>(), facts)}; }

GprofRun gather_gprof_run(const Investigation& facts) {
  const auto& image = facts.need<Image>();
  const auto& files = facts.need<Profiles>().files;
  // gprof believes the lengths in a file that it misreads, and asks for gigabytes.
  const auto is_safe = [&](const ProfileFile& file) {
    return !file.gmon.damage && file.gmon.pointer_size == image.pointer_size &&
           file.gmon.big_endian == image.big_endian;
  };
  if (!std::ranges::all_of(files, is_safe)) not_applicable("gprof is not run on a file that it would misread");
  if (files.size() > 2000) not_applicable("there are too many files for one command line");
  if (!is_large(facts)) return report_by(facts, facts.need<Gprof>(), false);
  if (predicts_fault(facts)) {
    GprofRun run = report_by(facts, facts.need<Gprof>(), false);
    if (run.execution.ending != Execution::Ending::timed_out) return run;
  } else if (facts.setup().gprof.empty() && runs_natively(image, facts.need<System>())) {
    not_applicable("gprof is slow on a program this large, so its report was worked out instead");
  }
  return report_by(facts, facts.need<Gprof>(), true);
}

OtherGprofs gather_other_gprofs(const Investigation& facts) {
  facts.need<Forecast>();
  std::set<Path> seen;
  if (const auto* used = facts.find<Gprof>()) seen.insert(real_path(used->path));
  std::vector<Path> paths = facts.environment().find_matching(is_gprof_name);
  if (const auto* own = facts.find<OwnTools>(); own != nullptr && own->gprof) paths.insert(paths.begin(), *own->gprof);
  std::ranges::stable_partition(paths, [&](const Path& path) {
    return path.stem() == "gprof" || is_target_of(path.filename().string(), facts.need<Image>());
  });
  OtherGprofs others;
  for (const Path& path : paths) {
    if (!seen.insert(real_path(path)).second) continue;
    const Gprof gprof{identify_tool(facts, shortest_command(facts, path), path)};
    (failure_of(report_by(facts, gprof, is_large(facts)), facts) ? others.failing : others.working).push_back(gprof);
  }
  return others;
}

Repair gather_repair(const Investigation& facts) {
  try {
    return make_repair(facts.need<Module>(), facts.need<Profile>(), facts.need<Profiles>(), facts.need<Fits>());
  } catch (const CannotRepair& refusal) {
    not_known(refusal.what());
  }
}

Rescue gather_rescue(const Investigation& facts) {
  const auto& repair = facts.need<Repair>();
  const auto& gprof = facts.need<Gprof>();
  const Path folder = facts.new_folder("repair");
  write_scratch_file(folder / "gmon.out", write_gmon(repair.gmon));
  write_scratch_file(folder / "symbols.txt", repair.symbols);
  const GprofRun run = call_gprof(facts, gprof, {"-S", (folder / "symbols.txt").string()}, {folder / "gmon.out"});
  if (!run.execution.succeeded()) {
    return {false,
            fmt::format("{} {}: {}", gprof.name(), run.execution.how_it_ended(),
                        join(first_lines(run.execution.errors, 1))),
            false};
  }

  Profile truth = with_symbols(facts.need<Profile>(), facts.need<Module>(),
                               [&](const Routine& routine) { return repaired_name(routine, facts.need<Naming>()); });
  for (const std::size_t region : repair.linked_regions)
    truth.arcs.push_back({.count = 1, .callee = static_cast<Profile::Index>(region)});
  // gprof prints hundredths of a second.
  const std::optional<std::string> difference =
      first_difference(NamedTotals(truth), NamedTotals(run.flat.as_profile()), 0.0151);
  const std::string agreement = fmt::format("{} then prints {}, with the true times and calls", gprof.name(),
                                            counted(run.flat.rows.size(), "row"));
  return {!difference, difference.value_or(agreement), true};
}

}  // namespace fprofdoctor
