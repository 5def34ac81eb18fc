#include "record/naming/named_samples.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "host/platform.hpp"
#include "record/naming/worker_stacks.hpp"

namespace fprofdoctor::record {

namespace {

using profile::Profile;

/// What rounding takes from one amount goes to the next.
class Rounder {
 public:
  double ticks_of(double seconds) {
    exact_ += 100 * seconds;
    return std::round(exact_) - std::exchange(given_, std::round(exact_));
  }

 private:
  double exact_ = 0;
  double given_ = 0;
};

struct Entry {
  Profile::Index thread = 0;
  Place place;
  Cost cost;
  double ticks = 0;
};

/// Neighbours in code stand together, so that a routine's ticks add up to its seconds.
std::vector<Entry> entries_of(const Samples& samples) {
  std::vector<Entry> entries;
  for (Profile::Index i = 0; i < samples.threads.size(); ++i) {
    for (const auto& [place, cost] : samples.threads[i].costs) entries.push_back({i, place, cost});
  }
  std::ranges::sort(entries, {}, [&](const Entry& entry) {
    return std::tie(entry.thread, samples.stacks[entry.place.stack].frames, entry.place);
  });
  Rounder rounder;
  for (Entry& entry : entries) entry.ticks = rounder.ticks_of(entry.cost.seconds);
  std::erase_if(entries, [](const Entry& entry) { return entry.ticks <= 0 && entry.cost.blocked_seconds == 0; });
  return entries;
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
  for (Profile::Wait& wait : profile.waits) wait.stack = stacks.number_of(profile.stacks[wait.stack]);
  profile.stacks = stacks.values();
  profile.samples.clear();
  for (const auto& [key, sample] : merged) profile.samples.push_back(sample);
}

void add_steps(Profile& profile, const Samples& samples, StackNamer& namer) {
  const auto is_users = [&](Profile::Index location) { return profile.function_at(location).users; };
  for (const auto& [instructions, turn] : samples.loops) {
    Interned<Profile::Index> locations;
    for (const Frame& frame : instructions) locations.number_of(namer.location_at(frame));
    if (is_users(locations[0])) profile.loops.push_back({locations.values(), turn});
  }
  for (const auto& [call, bits] : samples.calls) {
    const Profile::Index location = namer.location_at(call);
    const std::string_view callee = is_users(location) ? namer.callee_at(call) : "";
    if (is_one_of(callee, {"pow", "__pow_finite"})) profile.powers.push_back({location, std::bit_cast<double>(bits)});
    if (is_one_of(callee, {"powf", "__powf_finite"}))
      profile.powers.push_back({location, std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
  }
}

}  // namespace

void add_samples(Profile& profile, const Samples& samples, StackNamer& namer) {
  const std::vector<Entry> entries = entries_of(samples);
  Interned<Profile::Index> threads;
  const auto stack_of = [&](std::vector<Profile::Index> locations) {
    profile.stacks.push_back(std::move(locations));
    return static_cast<Profile::Index>(profile.stacks.size() - 1);
  };
  const auto owner_of = [&](Profile::Index region) { return namer.owner_of_region(region); };
  for (const auto& [thread, place, cost, ticks] : entries) {
    std::vector<Profile::Index> locations = namer.locations_of(place.stack);
    if (locations.empty()) locations = {namer.location_of(Unseen::hidden_sleep)};
    if (place.leader) follow_leader(profile, locations, namer.locations_of(*place.leader), owner_of);
    // Nothing of interest lies outside main, and musl has no tables for it.
    const bool reached_main = std::ranges::any_of(
        locations, [&](Profile::Index location) { return profile.function_at(location).symbol == "main"; });
    const Profile::Index stack = stack_of(std::move(locations));
    const Profile::Index part = threads.number_of(thread);
    if (cost.blocked_seconds > 0) profile.waits.push_back({stack, part, cost.blocked_seconds, place.awaited});
    if (ticks > 0)
      profile.samples.push_back({stack, part, ticks,
                                 ticks / profile.rate * std::min(1.0, cost.kernel_seconds / cost.seconds),
                                 std::clamp(static_cast<double>(cost.samples), 1.0, ticks),
                                 samples.stacks[place.stack].cut && !reached_main});
  }
  std::map<Unseen, Rounder> rounders;
  for (Profile::Index i = 0; i < samples.threads.size(); ++i) {
    for (const auto& [reason, seconds] : samples.threads[i].unseen) {
      if (const double ticks = rounders[reason].ticks_of(seconds); ticks > 0)
        profile.samples.push_back({stack_of({namer.location_of(reason)}), threads.number_of(i), ticks,
                                   reason == Unseen::in_kernel ? ticks / profile.rate : 0});
    }
  }
  for (const Profile::Index index : threads.values()) {
    const SampledThread& thread = samples.threads[index];
    profile.parts.push_back({thread.process, thread.pid, thread.id, thread.rank, host::host_name(), thread.program,
                             thread.began, thread.ended, thread.queued_seconds, thread.cores});
  }
  give_workers_their_callers(profile, owner_of);
  merge_equal_samples(profile);
  add_steps(profile, samples, namer);
}

}  // namespace fprofdoctor::record
