#include "binary/image.hpp"
#include "binary/loader.hpp"
#include "checks/rule.hpp"
#include "gprof/gmon/fit.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::runtime_library_mismatch {

namespace {

Fix search_path_fix(const binary::LibrarySearch& search, const Path& folder) {
  const std::string summary = fmt::format("Put {} first on {}", folder.string(), search.variable);
  if (search.variable == "PATH") return {summary, {path_first(folder)}};
  if (search.value.empty()) return {summary, {set_variable(search.variable, folder.string())}};
  const char* separator = search.variable == "WINEPATH" ? ";" : ":";
  const std::string value = folder.string() + separator + search.value;
  return {summary, {{Change::Kind::set_variable, {search.variable, value, folder.string()}}}};
}

Outcome judge(const Facts& facts) {
  if (const Sign refusal = message_of(facts, MessageKind::no_library);
      refusal && facts.find<binary::Image>() == nullptr) {
    const char* variable = platform_of(facts).is_windows() ? "PATH" : "LD_LIBRARY_PATH";
    return shown_by(*refusal, {.summary = "The program cannot start: a library is not found, or is another toolchain's",
                               .fixes = {{fmt::format("Put the folder of that library first on {}", variable)}}});
  }
  const auto& image = facts.need<binary::Image>();
  if (image.is_static()) return passed("the program needs no library");
  const auto* run = facts.find<record::RunRecord>();
  if (run != nullptr && (run->execution.succeeded() || !run->profiles.empty())) return passed("the program started");
  // It may have run on another machine, or with a module loaded.
  if (const auto* fits = facts.find<gprof::Fits>(); fits != nullptr && fits->any_usable())
    return passed("the program has run");
  if (image.is_library || !image.has_code_bytes()) return skipped("this is not a program that can be started");
  const auto& search = facts.need<binary::LibrarySearch>();
  if (search.faults.empty()) return passed("its libraries are found");

  const binary::LibrarySearch::Fault& first = search.faults[0];
  Finding finding{
      .confidence = run != nullptr ? Confidence::proven : Confidence::likely,
      .summary = first.winner
                     ? fmt::format(
                           "The program cannot start: the {} that is found first is not the one that it was built with",
                           first.name)
                     : fmt::format("The program cannot start: {} is not found", first.name)};
  // The profile may have been made elsewhere.
  if (run == nullptr && facts.find<gprof::GmonFiles>() != nullptr) {
    finding.severity = Severity::note;
    finding.summary = fmt::format("The program would not start on this machine, for want of the right {}", first.name);
  }
  for (const binary::LibrarySearch::Fault& fault : at_most(4, search.faults)) {
    finding.evidence.push_back(
        fault.winner ? fmt::format("{} wins, and lacks {}, which {} needs.", fault.winner->string(),
                                   listed(fault.lacks, 2), fault.needed_by)
                     : fmt::format("{} needs {}, and no folder that is searched has it.", fault.needed_by, fault.name));
    if (fault.right)
      finding.evidence.push_back(fmt::format("The one that should be used is {}.", fault.right->string()));
  }
  if (run != nullptr) finding.evidence.push_back(fmt::format("The program {}.", run->execution.how_it_ended()));

  const bool beside_program =
      first.winner && image.format == binary::Format::pe &&
      first.winner->parent_path() == (image.path.has_parent_path() ? image.path.parent_path() : ".");
  if (beside_program) {
    finding.fixes.push_back(
        {fmt::format("Replace {}: the program's own folder is searched before PATH", first.winner->string())});
  } else if (first.right) {
    finding.fixes.push_back(search_path_fix(search, first.right->parent_path()));
  } else {
    finding.fixes.push_back({fmt::format("Find {}, and add its folder to {}", first.name, search.variable)});
  }
  if (starts_with_any(first.name, {"libgfortran", "libgcc", "libstdc++", "libquadmath", "libwinpthread"})) {
    finding.fixes.push_back(
        {"Link with -static, so that it needs none of the compiler's libraries", {add_flag("-static", Step::link)}});
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .triage = {.explains = {{Symptom::run_fails, if_shown}, {Symptom::no_file, if_shown}}}};
}

}  // namespace fprofdoctor::checks::runtime_library_mismatch
