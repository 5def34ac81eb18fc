#include "base/file_times.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::gmon_stale {

namespace {

Outcome judge(const Facts& facts) {
  const auto& fits = facts.need<gprof::Fits>();
  const auto& image = facts.need<binary::Image>();
  const auto& files = facts.need<gprof::GmonFiles>().files;
  if (!fits.any_usable()) return skipped("the profile does not fit the program");
  for (std::size_t i = 0; i < files.size(); ++i) {
    const double age = image.modified - files[i].modified;
    if (!fits.of_file[i].usable() || !is_newer(image.modified, files[i].modified)) continue;
    return Finding{
        .severity = Severity::warning,
        .confidence = Confidence::likely,
        .summary =
            fmt::format("{} is older than {}, so it may describe an earlier build", files[i].name(), image.name()),
        .evidence = {fmt::format("The program was changed {} after the profile was written.", duration_text(age)),
                     "The addresses fit, as they also do after a small edit. Copying files changes their times, too."},
        .fixes = {run_again_fix()}};
  }
  return passed("the profile is newer than the program");
}

}  // namespace

Rule rule() { return {.judge = judge, .qualifies_profile = true}; }

}  // namespace fprofdoctor::checks::gmon_stale
