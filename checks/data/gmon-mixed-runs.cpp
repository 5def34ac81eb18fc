#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::gmon_mixed_runs {

namespace {

Outcome judge(const Facts& facts) {
  std::vector<const gprof::GmonFile*> files;
  double longest_run = 0;
  for (const gprof::GmonFile& file : facts.need<gprof::GmonFiles>().files) {
    files.push_back(&file);
    longest_run = std::max(longest_run, static_cast<double>(file.gmon.samples()) / file.gmon.rate);
  }
  if (files.size() < 2) return skipped("there is one profile");
  std::ranges::stable_sort(files, {}, &gprof::GmonFile::modified);

  // The processes of one run end within that run's length of each other.
  std::vector<std::vector<const gprof::GmonFile*>> groups{{files[0]}};
  double widest_gap = 0;
  for (std::size_t i = 1; i < files.size(); ++i) {
    const double gap = files[i]->modified - files[i - 1]->modified;
    if (gap > longest_run + 2) groups.emplace_back();
    groups.back().push_back(files[i]);
    widest_gap = std::max(widest_gap, gap);
  }
  if (groups.size() == 1) return passed("the files were written together");

  // Names that the user chose show a merge that is meant; process numbers pile up unnoticed.
  const auto is_numbered = [](const gprof::GmonFile* file) {
    return is_digits(file->name().substr(file->name().rfind('.') + 1));
  };
  Finding finding{
      .severity = warning_if(std::ranges::all_of(files, is_numbered) && widest_gap > 2 * longest_run + 20),
      .confidence = Confidence::likely,
      .summary = fmt::format("The files seem to come from {} separate runs, which gprof adds up without a word",
                             groups.size())};
  Strings newest;
  for (std::size_t i = groups.size(); i > 0 && finding.evidence.size() < 6; --i) {
    Strings names;
    for (const gprof::GmonFile* file : groups[i - 1]) names.push_back(file->name());
    const double age = files.back()->modified - groups[i - 1].back()->modified;
    finding.evidence.push_back(
        fmt::format("{}: {}", i == groups.size() ? "the last run" : duration_text(age) + " earlier", listed(names)));
    if (newest.empty()) newest = names;
  }
  finding.fixes = {
      {fmt::format("Use only the last run's files ({}), and move old ones away before a run", listed(newest))}};
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .qualifies_profile = true}; }

}  // namespace fprofdoctor::checks::gmon_mixed_runs
