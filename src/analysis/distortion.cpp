#include "analysis/distortion.hpp"

#include <cmath>

#include "analysis/buckets.hpp"
#include "analysis/gprof_model.hpp"
#include "analysis/naming.hpp"
#include "formats/runtime_code.hpp"

namespace fprofdoctor {

namespace {

class TransferFinder {
 public:
  TransferFinder(const CodeMap& map, const GprofSymbols& symbols)
      : map_(map), symbols_(symbols), seen_(map.routines.size()) {
    std::size_t next = 0;
    for (std::size_t i = 0; i < map.routines.size(); ++i) {
      while (next < symbols.size() && symbols[next].address < map.routines[i].range.start) ++next;
      seen_[i] = next < symbols.size() && symbols[next].address == map.routines[i].range.start;
    }
  }

  void add_unseen_routines(const TrueProfile& truth) {
    for (std::size_t i = 0; i < map_.routines.size(); ++i) {
      if (!seen_[i] && truth.samples[i] > 0)
        entry(i, symbols_.covering(map_.routines[i].range.start), reason_for(i)).samples += truth.samples[i];
    }
  }

  /// A bucket that straddles two routines has no known truth, so either may have it.
  void add_bucket_edges(const Histogram& histogram) {
    const GprofScale scale(histogram);
    for (const Bucket& bucket : histogram.filled) {
      const std::vector<Share> shares = share_out(map_.routines, counted_code(histogram, bucket.index), bucket.samples);
      if (shares.size() != 1 || !seen_[shares[0].index]) continue;
      const Range& home = map_.routines[shares[0].index].range;
      const Range assumed = scale.code_of(bucket.index);
      const std::optional<std::size_t> first = symbols_.covering(assumed.start + 1);
      const std::optional<std::size_t> last = symbols_.covering(assumed.end - 1);
      const bool first_at_home = first && home.holds(symbols_[*first].address);
      const bool last_at_home = last && home.holds(symbols_[*last].address);
      if ((first_at_home && last_at_home) || assumed.size() == 0) continue;
      const double part = first_at_home || last_at_home ? 0.5 : 1;
      entry(shares[0].index, first_at_home ? last : first, Transfer::Reason::bucket_edge).samples +=
          part * bucket.samples;
    }
  }

  void add_calls(const TrueProfile& truth) {
    for (const TrueProfile::Call& call : truth.arcs) {
      const std::optional<std::size_t> shown = symbols_.callee_at(call.self);
      if (call.caller == call.callee || (shown && map_.routines[call.callee].range.holds(symbols_[*shown].address)))
        continue;
      entry(call.callee, shown, seen_[call.callee] ? Transfer::Reason::local_function : reason_for(call.callee))
          .calls += call.count;
    }
  }

  std::vector<Transfer> largest_first() && {
    std::vector<Transfer> list;
    for (auto& [key, transfer] : transfers_) list.push_back(std::move(transfer));
    std::ranges::stable_sort(list, std::greater(),
                             [](const Transfer& each) { return std::pair(each.samples, each.calls); });
    return list;
  }

 private:
  [[nodiscard]] Transfer::Reason reason_for(std::size_t routine) const {
    if (map_.routines[routine].kind == Routine::Kind::named) return Transfer::Reason::dropped_name;
    return map_.routines[routine].kind == Routine::Kind::stub ? Transfer::Reason::stub : Transfer::Reason::no_symbol;
  }

  Transfer& entry(std::size_t routine, std::optional<std::size_t> symbol, Transfer::Reason reason) {
    const Transfer fresh{
        .routine = routine, .shown_as = symbol ? std::string(symbols_.name(*symbol)) : "", .reason = reason};
    return transfers_.try_emplace({routine, symbol, reason}, fresh).first->second;
  }

  const CodeMap& map_;
  const GprofSymbols& symbols_;
  std::vector<bool> seen_;
  std::map<std::tuple<std::size_t, std::optional<std::size_t>, Transfer::Reason>, Transfer> transfers_;
};

/// A mended gprof prints under the routine's own name what the model moves away from it.
void keep_what_is_printed(Distortion& distortion, const FlatProfile& real_report, const Binary& binary,
                          const CodeMap& map, double rate) {
  const NamedTotals predicted(distortion.prediction.flat);
  const NamedTotals printed(real_report);
  for (Transfer& transfer : distortion.transfers) {
    const std::string name(binary.without_prefix(symbol_text(map.routines[transfer.routine])));
    if ((printed.of(name).seconds - predicted.of(name).seconds) * rate > 0.75 * transfer.samples) transfer.samples = 0;
    if (static_cast<std::uint32_t>(printed.of(name).calls - predicted.of(name).calls) == transfer.calls)
      transfer.calls = 0;
  }
  std::erase_if(distortion.transfers,
                [](const Transfer& transfer) { return transfer.samples == 0 && transfer.calls == 0; });
  distortion.confirmed = true;
}

}  // namespace

Distortion find_distortion(const Binary& binary, const Profiles& profiles, const CodeMap& map, const TrueProfile& truth,
                           const FlatProfile* real_report) {
  const GprofSymbols symbols(binary, real_report != nullptr && !real_report->idle.empty() ? real_report : nullptr);
  TransferFinder finder(map, symbols);
  finder.add_unseen_routines(truth);
  for (const ProfileFile& file : profiles.files) {
    for (const Histogram& histogram : file.gmon.histograms) finder.add_bucket_edges(histogram);
  }
  finder.add_calls(truth);
  Distortion distortion{predict_gprof(profiles, symbols), std::move(finder).largest_first()};
  if (real_report != nullptr) keep_what_is_printed(distortion, *real_report, binary, map, truth.rate);
  return distortion;
}

NamedTotals::NamedTotals(const FlatProfile& profile) {
  for (const FlatRow& row : profile.rows) {
    Total& total = by_name[row.name];
    total.seconds += row.seconds;
    total.calls += row.calls.value_or(0);
  }
}

NamedTotals::Total NamedTotals::of(std::string_view name) const {
  const auto found = by_name.find(name);
  return found == by_name.end() ? Total{} : found->second;
}

std::optional<std::string> first_difference(const NamedTotals& expected, const NamedTotals& printed,
                                            double tolerance_seconds) {
  for (const auto& [name, wanted] : expected.by_name) {
    const NamedTotals::Total got = printed.of(name);
    if (std::abs(got.seconds - wanted.seconds) > tolerance_seconds) {
      return fmt::format("it prints {:.2f} s for {}, which has {:.2f} s", got.seconds, name, wanted.seconds);
    }
    // What stands above 32 bits is the concern of call-counts-garbled.
    if (static_cast<std::uint32_t>(got.calls - wanted.calls) != 0) {
      return fmt::format("it prints {} for {}, which has {}", counted(got.calls, "call"), name,
                         with_commas(wanted.calls));
    }
  }
  return std::nullopt;
}

NamedTotals true_totals(const Binary& binary, const CodeMap& map, const TrueProfile& truth,
                        const std::function<std::string(const Routine&)>& symbol_of) {
  NamedTotals totals;
  for (std::size_t i = 0; i < map.routines.size(); ++i) {
    if ((truth.samples[i] == 0 && truth.calls[i] == 0) || is_hook_machinery(map.routines[i].symbol)) continue;
    NamedTotals::Total& total = totals.by_name[std::string(binary.without_prefix(symbol_of(map.routines[i])))];
    total.seconds += truth.samples[i] / truth.rate;
    total.calls += truth.calls[i];
  }
  return totals;
}

}  // namespace fprofdoctor
