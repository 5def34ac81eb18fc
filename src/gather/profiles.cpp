#include "analysis/distortion.hpp"
#include "analysis/fit.hpp"

#include "analysis/inlining.hpp"
#include "analysis/true_profile.hpp"
#include "gather/gatherers.hpp"
#include "gather/nearby.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor {

namespace {

Distortion distortion_of(const Investigation& facts, const FlatProfile* real_report) {
  return find_distortion(facts.need<Module>(), facts.need<Profiles>(), facts.need<Profile>(), real_report);
}

}  // namespace

Profiles gather_profiles(const Investigation& facts) {
  if (!facts.for_gprof()) not_applicable("the profiler is " + facts.setup().profiler);
  const bool from_run = facts.target().can_be_built() || facts.setup().run;
  const std::vector<Path>& paths = from_run ? facts.need<Run>().profiles : facts.setup().profiles;
  if (paths.empty())
    not_applicable(from_run ? "the run wrote no gmon.out" : "there is no gmon.out here or beside the program");
  const auto* image = facts.find<Image>();
  Profiles profiles;
  for (const Path& path : paths) {
    stop_if_interrupted();
    profiles.files.push_back({path, modified_time(path), read_profile(path, image)});
  }
  return profiles;
}

Fits gather_fits(const Investigation& facts) {
  const auto& profiles = facts.need<Profiles>();
  return fit_profiles(profiles, facts.need<Image>(), facts.need<Instrumentation>());
}

Profile gather_profile(const Investigation& facts) {
  const auto& fits = facts.need<Fits>();
  if (fits.first(Fit::Kind::foreign)) not_applicable("the profile is not this program's");
  if (!fits.any_usable()) not_applicable("the profile is damaged");
  return to_profile(facts.need<Profiles>(), fits, facts.need<Module>(),
                    facts.setup().wants_lines ? Grain::lines : Grain::inlined_routines);
}

Totals gather_totals(const Investigation& facts) { return totals_of(facts.need<Profile>()); }

InlinedTime gather_inlined_time(const Investigation& facts) {
  if (facts.need<Scopes>().scopes.empty()) return {};
  const auto* profile = facts.find<Profile>();
  return profile != nullptr ? inlined_time_of(*profile) : inlined_time_of(empty_profile(facts.need<Module>()));
}

Forecast gather_forecast(const Investigation& facts) {
  facts.need<Totals>();
  if (!facts.need<Image>().has_symbol_table) not_applicable("the program has no symbols");
  if (facts.need<Profiles>().first_damaged() != nullptr) not_applicable("the profile is damaged");
  if (facts.need<Fits>().first(Fit::Kind::shifted)) not_applicable("gprof cannot match the profile's addresses at all");
  return {distortion_of(facts, nullptr)};
}

Distortion gather_distortion(const Investigation& facts) {
  const auto& forecast = facts.need<Forecast>();
  const auto* run = facts.find<GprofRun>();
  if (run == nullptr || run->only_opened || facts.need<GprofFailure>().what)
    return static_cast<const Distortion&>(forecast);
  return distortion_of(facts, &run->flat);
}

}  // namespace fprofdoctor
