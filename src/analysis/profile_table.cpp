#include "analysis/profile_table.hpp"

#include "analysis/buckets.hpp"
#include "analysis/folding.hpp"
#include "analysis/inlining.hpp"
#include "analysis/naming.hpp"
#include "analysis/true_profile.hpp"
#include "formats/runtime_code.hpp"

namespace fprofdoctor {

namespace {

using Function = ProfileTable::Function;

/// A routine's index (one past the last for no routine), and the name of a copy inlined in it, if that is the row.
using RowKey = std::pair<std::size_t, std::string_view>;

class TableMaker {
 public:
  explicit TableMaker(const Facts& facts)
      : facts_(facts), map_(facts.need<CodeMap>()), truth_(facts.need<TrueProfile>()) {
    if (facts.setup().wants_lines) {
      lines_ = &facts.need<LineTable>();
      stretches_ = inlined_stretches(facts.need<Scopes>());
    }
  }

  ProfileTable make() && {
    ProfileTable table{.executable = facts_.need<Binary>().name(), .samples = truth_.total, .rate = truth_.rate};
    for (const TrueProfile::Hit& hit : truth_.hits) {
      divide(hit, [&](const RowKey& row, const LineTable::Row* line, std::uint64_t samples) {
        row_for(row).samples += samples;
        if (lines_ != nullptr)
          line_samples_[{line == nullptr ? no_file : line->file, line == nullptr ? 0 : line->line, row}] += samples;
      });
    }
    for (std::size_t i = 0; i < map_.routines.size(); ++i) {
      if (truth_.calls[i] > 0 || truth_.recursive_calls[i] > 0) row_for({i, ""});
    }
    table.files = add_spreads();
    mark_gprof_errors();
    table.lines = hottest_lines();
    for (auto& [key, row] : rows_) table.functions.push_back(std::move(row));
    std::ranges::stable_sort(table.functions, std::greater(),
                             [](const Function& row) { return std::pair(row.samples, row.calls); });
    return table;
  }

 private:
  static constexpr std::uint32_t no_file = ~std::uint32_t{0};

  template <class Visit>
  void divide(const TrueProfile::Hit& hit, const Visit& visit) const {
    const std::vector<Share> shares = share_out(map_.routines, hit.code, hit.samples);
    if (shares.empty()) visit({map_.routines.size(), ""}, nullptr, hit.samples);
    for (const Share& share : shares) {
      if (share.samples == 0) continue;
      const std::vector<Share> parts =
          lines_ == nullptr ? std::vector<Share>() : share_out(lines_->rows, share.code, share.samples);
      if (parts.empty()) visit({share.index, ""}, nullptr, share.samples);
      for (const Share& part : parts) {
        if (part.samples == 0) continue;
        const std::vector<Share> copies = share_out(stretches_, {part.code.start, part.code.start + 1}, 0);
        visit({share.index, copies.empty() ? std::string_view() : stretches_[copies[0].index].scope->name},
              &lines_->rows[part.index], part.samples);
      }
    }
  }

  Function& row_for(const RowKey& key) {
    const auto [entry, is_new] = rows_.try_emplace(key);
    Function& row = entry->second;
    if (!is_new) return row;
    if (key.first == map_.routines.size()) return row = {.name = "(in no routine)"};
    const Routine& routine = map_.routines[key.first];
    const SourceName name = source_name(routine, facts_.need<Naming>());
    if (!key.second.empty()) {
      return row = {.symbol = symbol_text(routine),
                    .name = std::string(key.second),
                    .inlined_into = name.name,
                    .gprof_error = fmt::format("counts it as {}", symbol_text(routine))};
    }
    row = {.symbol = symbol_text(routine),
           .name = name.name,
           .part = name.part,
           .recursive_calls = truth_.recursive_calls[key.first]};
    if (truth_.calls[key.first] > 0) row.calls = truth_.calls[key.first];
    if (is_hook_machinery(routine.symbol) && row.part.empty()) row.part = "the cost of profiling";
    for (const std::string& twin : folded_names(routine, map_, facts_.need<Naming>())) {
      if (twin != row.name) row.also_named.push_back(twin);
    }
    return row;
  }

  /// Returns the number of files.
  std::size_t add_spreads() {
    const auto& profiles = facts_.need<Profiles>();
    const auto& fits = facts_.need<Fits>();
    const auto files = static_cast<std::size_t>(std::ranges::count_if(fits.of_file, &Fit::usable));
    if (files < 2) return files;
    std::map<RowKey, std::vector<double>> seconds;
    for (std::size_t i = 0; i < profiles.files.size(); ++i) {
      if (!fits.of_file[i].usable()) continue;
      std::map<RowKey, std::uint64_t> in_file;
      for (const TrueProfile::Hit& hit : hits_of(profiles.files[i].gmon, fits.of_file[i].shift)) {
        divide(hit, [&](const RowKey& row, const LineTable::Row* /*line*/, std::uint64_t samples) {
          in_file[row] += samples;
        });
      }
      for (const auto& [row, samples] : in_file) seconds[row].push_back(static_cast<double>(samples) / truth_.rate);
    }
    for (auto& [key, row] : rows_) {
      std::vector<double>& times = seconds[key];
      if (times.size() < files) times.push_back(0);
      const double mean = static_cast<double>(row.samples) / truth_.rate / static_cast<double>(files);
      row.spread = {std::min(std::ranges::min(times), mean), mean, std::max(std::ranges::max(times), mean)};
    }
    return files;
  }

  void mark_gprof_errors() {
    const auto* distortion = facts_.find<Distortion>();
    if (distortion == nullptr) return;
    for (const Transfer& transfer : distortion->transfers) {
      const auto row = rows_.find({transfer.routine, ""});
      if (row == rows_.end() || !row->second.gprof_error.empty()) continue;
      const bool partly = transfer.reason == Transfer::Reason::bucket_edge;
      if (partly && transfer.samples < 0.05 * truth_.samples[transfer.routine]) continue;
      const std::string what =
          fmt::format("{}its {}", partly ? "some of " : "", transfer.samples > 0 ? "time" : "calls");
      row->second.gprof_error =
          transfer.shown_as.empty() ? "loses " + what : fmt::format("gives {} to {}", what, transfer.shown_as);
    }
    std::map<std::string_view, Function*> by_symbol;
    for (auto& [key, row] : rows_) by_symbol.emplace(facts_.need<Binary>().without_prefix(row.symbol), &row);
    for (const Transfer& transfer : distortion->transfers) {
      const auto gainer = by_symbol.find(transfer.shown_as);
      if (transfer.shown_as.empty() || gainer == by_symbol.end() || !gainer->second->gprof_error.empty()) continue;
      if (transfer.calls == 0 && transfer.samples < 0.05 * static_cast<double>(gainer->second->samples)) continue;
      gainer->second->gprof_error = fmt::format("adds the {} of {}", transfer.samples > 0 ? "time" : "calls",
                                                name_in(facts_, map_.routines[transfer.routine]));
    }
  }

  [[nodiscard]] std::vector<ProfileTable::Line> hottest_lines() const {
    std::vector<ProfileTable::Line> lines;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> index_of;
    for (const auto& [key, samples] : line_samples_) {
      const auto& [file, number, row] = key;
      // A line that was inlined in several places is one line; code without a line is told apart by its routine.
      const auto [entry, is_new] = index_of.try_emplace({file, number}, lines.size());
      if (is_new || file == no_file) {
        lines.push_back({file == no_file ? "" : lines_->files[file], number, rows_.at(row).name, "", samples});
      } else {
        lines[entry->second].samples += samples;
      }
    }
    std::ranges::stable_sort(lines, std::greater(), &ProfileTable::Line::samples);
    return lines;
  }

  const Facts& facts_;
  const CodeMap& map_;
  const TrueProfile& truth_;
  const LineTable* lines_ = nullptr;
  std::vector<InlinedStretch> stretches_;
  std::map<RowKey, Function> rows_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, RowKey>, std::uint64_t> line_samples_;
};

}  // namespace

ProfileTable make_profile_table(const Facts& facts) { return TableMaker(facts).make(); }

}  // namespace fprofdoctor
