#include "analysis/true_profile.hpp"

#include "analysis/buckets.hpp"
#include "formats/machine_code.hpp"

namespace fprofdoctor {

namespace {

/// Sorts by `key`, and adds up the `amount` of the items that share one.
template <class Item, class Key>
void sum_equal(std::vector<Item>& items, const Key& key, std::uint64_t Item::* amount) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::sort(items, {}, key);
  std::size_t kept = 0;
  for (const Item& item : items) {
    if (kept > 0 && key(items[kept - 1]) == key(item)) {
      items[kept - 1].*amount += item.*amount;
    } else {
      items[kept++] = item;
    }
  }
  items.resize(kept);
}

std::optional<std::uint32_t> routine_at(const CodeMap& map, Address address) {
  const std::optional<std::size_t> index = map.index_at(address);
  return index ? std::optional(static_cast<std::uint32_t>(*index)) : std::nullopt;
}

/// The runtime rounds the caller's return address down, sometimes into the routine before. The call itself is looked
/// for in the bytes that the rounding covers.
void find_caller(TrueProfile::Call& call, const CodeMap& map, const Binary& binary) {
  const Address window = binary.format == Format::pe ? 4 : 2 * binary.pointer_size;
  const Address from = call.site;
  const Address entry = map.routines[call.callee].range.start;
  // `gprof -s` writes the starts of both routines, and there is nothing to look for.
  if (call.self == entry) {
    call.caller = routine_at(map, from);
    return;
  }
  if (const std::optional<Address> end = find_call_to(binary, {from, from + window}, entry)) {
    call.site = *end - 1;
    call.caller = routine_at(map, call.site);
    return;
  }
  std::optional<Address> other_call;
  std::optional<Address> call_by_pointer;
  for (Address end = from; end - from < window; ++end) {
    const std::optional<Branch> branch = call_ending_at(binary, end);
    if (!branch) continue;
    if (!branch->target && !branch->slot) call_by_pointer = end;
    const std::optional<std::uint32_t> called = branch->target ? routine_at(map, *branch->target) : std::nullopt;
    if (called && !other_call && jumps_to(binary, map.routines[*called].range, entry)) {
      other_call = end;
      call.skipped = called;
    }
  }
  call.site = other_call.value_or(call_by_pointer.value_or(from + 1)) - 1;
  if (!map.index_at(call.site)) call.site = from + window - 1;
  call.caller = routine_at(map, call.site);
}

}  // namespace

TrueProfile attribute(const Profiles& profiles, const Fits& fits, const CodeMap& map, const Binary& binary) {
  TrueProfile truth;
  truth.arcs.reserve(profiles.files.front().gmon.arcs.size());
  std::size_t merged_size = 0;
  const auto merge = [&] {
    sum_equal(
        truth.hits, [](const TrueProfile::Hit& hit) { return std::pair(hit.code.start, hit.code.end); },
        &TrueProfile::Hit::samples);
    sum_equal(
        truth.arcs, [](const TrueProfile::Call& call) { return std::pair(call.site, call.self); },
        &TrueProfile::Call::count);
    merged_size = truth.hits.size() + truth.arcs.size();
  };
  for (std::size_t i = 0; i < profiles.files.size(); ++i) {
    if (!fits.of_file[i].usable()) continue;
    const Gmon& gmon = profiles.files[i].gmon;
    const Address shift = fits.of_file[i].shift;
    truth.rate = gmon.rate;
    std::ranges::copy(hits_of(gmon, shift), std::back_inserter(truth.hits));
    for (const Arc& arc : gmon.arcs) {
      const std::optional<std::uint32_t> callee = routine_at(map, arc.self - shift);
      if (callee)
        truth.arcs.push_back(
            {.site = arc.from - shift, .self = arc.self - shift, .count = arc.count, .callee = *callee});
    }
    // Ranks repeat each other's records, so merging as they come keeps memory flat.
    if (i > 0 && truth.hits.size() + truth.arcs.size() > 4 * merged_size) merge();
  }
  merge();

  truth.samples.resize(map.routines.size());
  for (const TrueProfile::Hit& hit : truth.hits) {
    truth.total += hit.samples;
    const std::vector<Share> shares = share_out(map.routines, hit.code, hit.samples);
    if (shares.empty()) truth.homeless += static_cast<double>(hit.samples);
    for (const Share& share : shares) truth.samples[share.index] += static_cast<double>(share.samples);
  }
  truth.calls.resize(map.routines.size());
  truth.recursive_calls.resize(map.routines.size());
  for (TrueProfile::Call& call : truth.arcs) {
    find_caller(call, map, binary);
    (call.caller == call.callee ? truth.recursive_calls : truth.calls)[call.callee] += call.count;
  }
  return truth;
}

std::vector<TrueProfile::Hit> hits_of(const Gmon& gmon, Address shift) {
  std::vector<TrueProfile::Hit> hits;
  for (const Histogram& histogram : gmon.histograms) {
    for (const Bucket& bucket : histogram.filled) {
      const Range code = counted_code(histogram, bucket.index);
      hits.push_back({{code.start - shift, code.end - shift}, bucket.samples});
    }
  }
  return hits;
}

}  // namespace fprofdoctor
