#include "analysis/advice.hpp"
#include "model/check.hpp"
#include "model/file_times.hpp"
#include "model/gmon.hpp"

namespace fprofdoctor::checks::gmon_mismatch {

namespace {

Outcome judge(const Facts& facts) {
  const auto& fits = facts.need<Fits>();
  const std::optional<std::size_t> foreign = fits.first(Fit::Kind::foreign);
  if (!foreign) return fits.any_usable() ? passed("the profile fits the program") : skipped("the profile is damaged");

  const auto& image = facts.need<Image>();
  const auto& files = facts.need<Profiles>().files;
  const ProfileFile& file = files[*foreign];
  Finding finding{
      .summary = fmt::format("{} was written by another program, or by another build of {}", file.name(), image.name()),
      .evidence = fits.of_file[*foreign].objections};
  if (is_newer(image.modified, file.modified))
    finding.evidence.push_back(
        fmt::format("{} is {} newer than the profile.", image.name(), duration_text(image.modified - file.modified)));
  const auto strangers = static_cast<std::size_t>(std::ranges::count(fits.of_file, Fit::Kind::foreign, &Fit::kind));
  if (files.size() > 1)
    finding.evidence.push_back(fmt::format("Of the {} files, {} not fit.", files.size(),
                                           strangers == 1 ? "this one does" : with_commas(strangers) + " do"));
  finding.evidence.emplace_back(
      "gprof does not check this. It prints a report that looks plausible and means nothing.");
  const std::optional<Path>& writer = facts.need<Neighbours>().writer;
  if (strangers < files.size()) {
    finding.fixes.push_back({"Leave out the files that do not fit"});
  } else if (writer) {
    finding.fixes.push_back(
        {fmt::format("Read it with {}, which it fits", writer->string()), {use_executable(*writer)}});
  }
  finding.fixes.push_back(run_again_fix());
  return finding;
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = "gmon.out was written by another program, or by another build", .fixes = {run_again_fix()}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::gmon_from_library, id::pg_missing, id::pg_missing_at_link},
          .from_text = from_text,
          .effect = Effect::foreign_profile};
}

}  // namespace fprofdoctor::checks::gmon_mismatch
