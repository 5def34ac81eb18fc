#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "facts/sources.hpp"

namespace fprofdoctor::checks::source_not_found {

namespace {

/// The folders in which two paths differ, once their common ending is taken off.
std::pair<std::string, std::string> difference(std::string recorded, std::string actual) {
  while (!recorded.empty() && base_name(recorded) == base_name(actual) &&
         base_name(recorded).size() + 1 < std::min(recorded.size(), actual.size())) {
    const std::size_t length = base_name(recorded).size() + 1;
    recorded.resize(recorded.size() - length);
    actual.resize(actual.size() - length);
  }
  return {recorded, actual};
}

Fix mapping_fix(const Facts& facts, const SourceFiles::File& file, const Path& place) {
  const auto [from, to] = difference(file.recorded, place.generic_string());
  const std::string folder = place.parent_path().string();
  const std::string program = facts.need<binary::Image>().path.string();
  const std::string depth = std::to_string(std::ranges::count(from, '/') + (from.starts_with('/') ? 0 : 1));
  const std::map<std::string, Strings> commands{
      {"gprof", {"gprof", "-l", "-A", "-I", folder, program}},
      {"perf", {"perf", "annotate", "--prefix=" + to, "--prefix-strip=" + depth}},
      {"gprofng", {"gprofng", "display", "text", "-pathmap", from, to, "-lines", "run.er"}},
      {"callgrind", {"callgrind_annotate", "--include=" + folder, "calls.out"}},
      {"vtune", {"vtune", "-collect", "hotspots", "-source-search-dir", folder, "--", program}}};
  const auto command = commands.find(facts.setup().profiler);
  if (command == commands.end())
    return {fmt::format("Put the sources back in {}, or link that folder to {}", from, to),
            {run_command({"ln", "-s", to, from})}};
  return {fmt::format("Tell {} that {} is now {}", command->first, from, to), {run_command(command->second)}};
}

Fix source_path_fix(const Facts& facts) {
  const std::map<std::string, std::string> options{
      {"gprof", " (-I)"}, {"perf", " (--prefix)"}, {"pprof", " (-source_path)"}, {"vtune", " (-source-search-dir)"}};
  return {
      fmt::format("Give the profiler the folder that has the sources now{}, or build with absolute paths and without "
                  "-ffile-prefix-map",
                  options.contains(facts.profiler()) ? options.at(facts.profiler()) : "")};
}

Outcome judge_recording(const profile::Profile::Run& run) {
  if (run.absent_sources.empty()) return passed("no source file was found to be missing");
  return Finding{
      .severity = Severity::note,
      .summary = fmt::format("No source text is shown for {}, which is not where it was when the program was built",
                             listed(run.absent_sources)),
      .fixes = {{"Put the source back there, or build again where it is now. Then profile again"}}};
}

Outcome judge(const Facts& facts) {
  if (const auto* recorded = facts.find<RecordedRun>()) return judge_recording(recorded->profile->run);
  const Sign refusal = message_of(facts, MessageKind::no_source_file);
  const Sign moved =
      complaint_of(facts, {Symptom::no_source}) ? sign_of(facts, Trait::moved_from_sources) : std::nullopt;
  if ((refusal || moved) && facts.find<SourceFiles>() == nullptr) {
    return shown_by(refusal.value_or(Source()) + moved.value_or(Source()),
                    {.severity = Severity::warning,
                     .summary = "The source is not where the program says",
                     .evidence = {"A program records the paths that its sources had when it was built."},
                     .fixes = {source_path_fix(facts)}});
  }
  std::vector<SourceFiles::File> lost = facts.need<SourceFiles>().files;
  std::erase_if(lost, [](const SourceFiles::File& file) { return file.found; });
  if (lost.empty()) return passed("every source file is where the program says");

  std::size_t routines = 0;
  Finding finding{.severity = if_lines_are_wanted(facts, Severity::warning)};
  for (const SourceFiles::File& file : lost) {
    routines += file.routines;
    if (finding.evidence.size() < 4)
      finding.evidence.push_back(fmt::format("{} does not exist{}.", file.recorded,
                                             file.elsewhere ? "; there is " + file.elsewhere->string() : ""));
    if (file.elsewhere && finding.fixes.empty()) finding.fixes.push_back(mapping_fix(facts, file, *file.elsewhere));
  }
  finding.summary = fmt::format("The source of {} is not where the program says", counted(routines, "routine"));
  if (Path(lost[0].recorded).is_relative() && !contains(lost[0].recorded, ":")) {
    finding.evidence.emplace_back("The path is relative, so it works only from the folder of the build.");
    finding.fixes.push_back(
        {"Start the profiler in that folder, or build without -fdebug-prefix-map and -ffile-prefix-map"});
  } else {
    finding.fixes.push_back(
        {"Build again where the sources are now. If the build preprocesses into temporary files, let the compiler do "
         "that itself (-cpp, -fpp, or the ending .F90)"});
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .effect = Effect::lost_source,
          .triage = {.explains = {{Symptom::no_source, common}},
                     .cause = "The source is not where the program says",
                     .test = {"objdump -Wi {app} | {grep} comp_dir",
                              "If the folder that it names is not there, or is a relative path, this is it"},
                     .test_on = {{Platform::System::macos,
                                  {"dwarfdump {app}.dSYM | grep DW_AT_comp_dir",
                                   "If the folder that it names is not there, this is it"}}},
                     .fix_for = source_path_fix,
                     .favoured_by = {Trait::moved_from_sources, Trait::debugger_sees_lines}}};
}

}  // namespace fprofdoctor::checks::source_not_found
