#include "record/recording.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/errors.hpp"
#include "host/user_files.hpp"
#include "profile/pprof/pprof.hpp"
#include "record/naming/loaded_modules.hpp"
#include "record/naming/stack_namer.hpp"
#include "record/naming/worker_stacks.hpp"
#include "record/source_text.hpp"

namespace fprofdoctor::record {

namespace {

using profile::Profile;

void add_samples(Profile& profile, const Trace& trace, Profile::Index index) {
  const Trace::Process& process = trace.processes[index];
  std::map<int, Profile::Index> parts;
  for (const auto& [key, sample] : process.samples) {
    if (sample.weight == 0) continue;
    const auto [part, is_new] = parts.try_emplace(key.thread, profile.parts.size());
    if (is_new)
      profile.parts.push_back(
          {index, process.id, key.thread == 0 ? std::nullopt : std::optional(key.thread), process.rank});
    // Nothing of interest lies outside main, and musl has no tables for it.
    const bool reached_main = std::ranges::any_of(profile.stacks[key.stack], [&](Profile::Index location) {
      return profile.function_at(location).symbol == "main";
    });
    profile.samples.push_back({key.stack, part->second, static_cast<double>(sample.weight), sample.kernel_seconds,
                               static_cast<double>(sample.ticks), trace.stacks[key.stack].cut && !reached_main});
  }
}

/// Many addresses have one line.
void merge_equal_samples(Profile& profile) {
  Interned<std::vector<Profile::Index>> stacks;
  std::map<std::tuple<Profile::Index, Profile::Index, bool>, Profile::Sample> merged;
  for (const Profile::Sample& sample : profile.samples) {
    const Profile::Index stack = stacks.number_of(profile.stacks[sample.stack]);
    Profile::Sample& sum = merged[{sample.part, stack, sample.cut}];
    sum = {stack,
           sample.part,
           sum.weight + sample.weight,
           sum.kernel_seconds + sample.kernel_seconds,
           sum.ticks + sample.ticks,
           sample.cut};
  }
  profile.stacks = stacks.values();
  profile.samples.clear();
  for (const auto& [key, sample] : merged) profile.samples.push_back(sample);
}

void add_calls(Profile& profile, const Profile& counted, StackNamer& namer) {
  std::map<std::pair<Profile::Index, std::optional<Profile::Index>>, std::uint64_t> calls;
  for (const Profile::Arc& arc : counted.arcs) {
    const std::optional<Profile::Index> caller = arc.skipped ? arc.skipped : arc.caller;
    calls[{namer.function_of(0, arc.callee), caller ? std::optional(namer.function_of(0, *caller)) : std::nullopt}] +=
        arc.count;
  }
  for (const auto& [ends, count] : calls)
    profile.arcs.push_back({.count = count, .callee = ends.first, .caller = ends.second});
}

bool is_in_hook(const Profile& profile, const Profile::Sample& sample) {
  const std::optional<Profile::Index> entry = profile.library_entry(profile.stacks[sample.stack]);
  return entry && profile.functions[*entry].is_hook;
}

double seconds_in_hooks(const Profile& profile) {
  double seconds = 0;
  for (const Profile::Sample& sample : profile.samples)
    seconds += is_in_hook(profile, sample) ? sample.weight / profile.rate : 0;
  return seconds;
}

/// They would put routines that are called often above those that are slow.
void leave_out_hooks(Profile& profile) {
  const double seconds = seconds_in_hooks(profile);
  std::erase_if(profile.samples, [&](const Profile::Sample& sample) { return is_in_hook(profile, sample); });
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

Strings remarks_on(const RunRecord& run, const Profile& profile, const LoadedModules& modules, bool hooks_are_ours) {
  Strings remarks;
  if (!run.execution.succeeded())
    remarks.push_back(fmt::format("The program {}. This is the run up to then.", run.execution.how_it_ended()));
  double cpu = 0;
  double idle = 0;
  for (const Trace::Process& process : run.trace.processes) {
    cpu += process.ending.cpu_seconds();
    idle += std::max(0.0, process.ending.wall_seconds - process.ending.cpu_seconds() - process.queued_seconds -
                              process.children_seconds);
  }
  double unsampled = cpu;
  for (const Profile::Sample& sample : profile.samples) unsampled -= sample.weight / profile.rate;
  if (unsampled > 0.05 + 0.05 * cpu)
    remarks.push_back(fmt::format("A further {:.2f} s of CPU time has no samples.", unsampled));
  if (idle > 0.5 + 0.25 * cpu)
    remarks.push_back(
        fmt::format("It also waited for {:.2f} s (sleep, disk, network or input), which is in no row.", idle));
  if (const double in_hooks = seconds_in_hooks(profile); !hooks_are_ours && in_hooks > 0.02 + 0.05 * cpu)
    remarks.push_back(
        fmt::format("{} of the CPU time is -pg's counting of calls. A recording needs no -pg: build without it for the "
                    "true shares.",
                    percent(in_hooks, cpu)));
  if (run.trace.processes_left_out > 0)
    remarks.push_back(fmt::format("{} further processes are left out.", with_commas(run.trace.processes_left_out)));
  if (!profile.arcs.empty() && runs_users_code_in_threads(profile))
    remarks.emplace_back("With several threads, -pg counts too few calls.");
  if (!profile.arcs.empty() &&
      std::cmp_greater(std::ranges::count(run.trace.processes, false, &Trace::Process::forked), run.profiles.size()))
    remarks.emplace_back("The calls are those of one process, since all wrote the same gmon.out.");
  if (!modules.replaced().empty())
    remarks.push_back(
        fmt::format("{} changed or went away during the run, so that code has no names.", listed(modules.replaced())));
  const auto has_line = [](const Profile::Location& location) { return location.line.has_value(); };
  if (std::ranges::none_of(profile.locations, has_line) && modules[0].module->lines().rows.empty())
    remarks.emplace_back("Compile with -g to see the lines; it does not slow the program.");
  return remarks;
}

}  // namespace

void read_before_the_run(const binary::Module& program) {
  std::ignore = program.naming();
  std::ignore = program.lines();
}

Recording make_recording(const RunRecord& run, const binary::Module& program, const Profile* counted,
                         RecordingOptions options) {
  Profile profile{.source = Profile::Source::recording};
  LoadedModules modules(run.trace, program);
  StackNamer namer(run.trace, modules, profile);
  profile.stacks = namer.name_stacks();
  for (Profile::Index i = 0; i < run.trace.processes.size(); ++i) add_samples(profile, run.trace, i);
  give_workers_their_callers(profile, [&](Profile::Index region) { return namer.owner_of_region(region); });
  merge_equal_samples(profile);
  if (counted != nullptr) add_calls(profile, *counted, namer);

  profile.remarks = remarks_on(run, profile, modules, options.hooks_are_ours);
  if (options.hooks_are_ours) leave_out_hooks(profile);
  for (std::uint32_t i = 0; i < modules.size(); ++i) {
    profile.modules.push_back(modules[i].name);
    if (options.with_source && modules[i].is_users) add_source_text(profile, i, modules[i].module->image());
  }
  return {std::move(profile)};
}

void save(Recording& recording, const Path& file) {
  try {
    for (const auto& [was, is] : host::write_user_files({{file, profile::write_pprof(recording.profile)}}))
      recording.notices.push_back(fmt::format("the earlier {} is kept as {}", was.string(), is.string()));
    recording.file = file;
  } catch (const InputError& error) {
    recording.notices.push_back(fmt::format("the recording is not saved: {}", error.what()));
  }
}

}  // namespace fprofdoctor::record
