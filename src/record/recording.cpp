#include "record/recording.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>

#include "base/errors.hpp"
#include "host/processor.hpp"
#include "host/user_files.hpp"
#include "profile/pprof/pprof.hpp"
#include "profile/ranks.hpp"
#include "record/naming/loaded_modules.hpp"
#include "record/naming/named_samples.hpp"
#include "record/source_text.hpp"

namespace fprofdoctor::record {

namespace {

using profile::Profile;

void add_calls(Profile& profile, const Profile& counted, StackNamer& namer) {
  std::map<std::pair<Profile::Index, std::optional<Profile::Index>>, std::uint64_t> calls;
  for (const Profile::Arc& arc : counted.arcs) {
    const std::optional<Profile::Index> caller = (arc.skipped ? arc.skipped : arc.caller).get();
    calls[{namer.function_of(0, arc.callee), caller ? std::optional(namer.function_of(0, *caller)) : std::nullopt}] +=
        arc.count;
  }
  for (const auto& [ends, count] : calls)
    profile.arcs.push_back({.count = count, .callee = ends.first, .caller = ends.second});
}

/// They would put routines that are called often above those that are slow.
void leave_out_hooks(Profile& profile) {
  const double seconds = profile.seconds_in_hooks();
  std::erase_if(profile.samples, [&](const Profile::Sample& sample) { return profile.is_in_hook(sample); });
  if (seconds >= 0.1)
    profile.remarks.push_back(fmt::format("Counting the calls took a further {:.2f} s, which is left out.", seconds));
}

/// MPI's and BLAS's own threads make none of the calls that are counted.
bool runs_users_code_in_threads(const Profile& profile) {
  std::map<Profile::Index, Profile::Index> part_of_process;
  return std::ranges::any_of(profile.samples, [&](const Profile::Sample& sample) {
    const std::vector<Profile::Index>& stack = profile.stacks[sample.stack];
    return profile.users_frame(stack) < stack.size() &&
           part_of_process.try_emplace(profile.parts[sample.part].process, sample.part).first->second != sample.part;
  });
}

/// What a reader of the counted calls must know.
Strings remarks_on_calls(const RunRecord& run, const Profile& profile) {
  Strings remarks;
  if (!profile.arcs.empty() && runs_users_code_in_threads(profile))
    remarks.emplace_back("With several threads, -pg counts too few calls.");
  if (!profile.arcs.empty() &&
      std::cmp_greater(std::ranges::count(run.trace.processes, false, &Trace::Process::forked), run.profiles.size()))
    remarks.emplace_back("The calls are those of one process, since all wrote the same gmon.out.");
  return remarks;
}

Strings thread_settings_in(const host::Environment& environment) {
  Strings settings;
  for (const char* name :
       {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_WAIT_POLICY", "OMP_PROC_BIND"}) {
    if (environment.has(name)) settings.push_back(fmt::format("{}={}", name, environment.get(name)));
  }
  return settings;
}

/// Those that a launcher of the run has started on other machines.
std::vector<int> ranks_not_in(const Samples& samples) {
  std::set<int> seen;
  for (const SampledThread& thread : samples.threads) seen.insert(thread.rank.value_or(-1));
  return profile::ranks_other_than(seen, samples.ranks);
}

Profile::Run facts_of(const RunRecord& run, const LoadedModules& modules, const RecordingOptions& options) {
  constexpr std::array<std::string_view, 5> samplers{"", "perf events", "the tracer", "suspending threads",
                                                     profile::perf_events_alone};
  const Samples& samples = run.trace.samples;
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const host::Processor processor = host::this_processor();
  return {.command = Strings{modules[0].name} + options.arguments,
          .settings = thread_settings_in(options.environment),
          .sampler = std::string(samplers.at(static_cast<std::size_t>(run.trace.sampling))),
          .wall_seconds = run.execution.wall_seconds,
          .failure = run.execution.succeeded() || !run.is_finished ? "" : run.execution.how_it_ended(),
          .is_finished = run.is_finished,
          .replaced_modules = modules.replaced(),
          .ranks = samples.ranks,
          .started = now.count() - run.execution.wall_seconds,
          .missing_ranks = ranks_not_in(samples),
          .remote_starters = samples.remote_starters,
          .processor = processor.name,
          .vector_bytes = processor.vector_bytes,
          .paging = samples.paging};
}

Profile::Build build_of(const LoadedModule& loaded) {
  Profile::Build build{.id = loaded.module->image().debug.build_id, .path = loaded.path};
  for (const binary::Unit& unit :
       loaded.is_users ? std::span(loaded.module->debug_info().units) : std::span<const binary::Unit>()) {
    if (unit.users && build.compiler.empty()) build.compiler = unit.producer;
  }
  return build;
}

}  // namespace

void read_before_the_run(const binary::Module& program) {
  std::ignore = program.naming();
  std::ignore = program.lines();
}

Recording make_recording(const RunRecord& run, const binary::Module* program, const Profile* counted,
                         const RecordingOptions& options) {
  Profile profile{.source = Profile::Source::recording};
  LoadedModules modules(run.trace.samples.code, program, *run.libraries);
  StackNamer namer(run.trace.samples, modules, profile);
  add_samples(profile, run.trace.samples, namer);
  profile.run = facts_of(run, modules, options);
  if (counted != nullptr) add_calls(profile, *counted, namer);

  profile.remarks = remarks_on_calls(run, profile);
  if (options.hooks_are_ours) leave_out_hooks(profile);
  for (std::uint32_t i = 0; i < modules.size(); ++i) {
    profile.modules.push_back(modules[i].name);
    if (modules[i].module != nullptr) profile.builds[i] = build_of(modules[i]);
    if (options.with_source && modules[i].is_users) add_source_text(profile, i, *modules[i].module);
  }
  return {std::move(profile)};
}

std::string save(Recording& recording, const Path& file, std::string_view checkpoint) {
  std::string bytes = profile::write_pprof(recording.profile);
  try {
    for (const auto& [was, is] : host::renew_user_file({file, bytes}, checkpoint))
      recording.notices.push_back(fmt::format("the earlier {} is kept as {}", was.string(), is.string()));
    recording.file = file;
  } catch (const InputError& error) {
    recording.notices.push_back(fmt::format("the recording is not saved: {}", error.what()));
    bytes = checkpoint;
  }
  return bytes;
}

}  // namespace fprofdoctor::record
