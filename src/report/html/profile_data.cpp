#include "report/html/profile_data.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/printable.hpp"
#include "base/short_name.hpp"
#include "report/crew.hpp"
#include "report/enum_names.hpp"
#include "report/profile_wording.hpp"

namespace fprofdoctor::report::html {

namespace {

using nlohmann::json;
using profile::ProfileTable;

// Together they keep a page under 5 MB.
constexpr std::size_t most_routines = 2000;
constexpr std::size_t most_calls = 10'000;
constexpr std::size_t most_frames = 6000;
constexpr std::size_t most_lines = 3000;
constexpr std::size_t most_workers = 256;
constexpr std::size_t most_threads = 64;
constexpr std::size_t most_routines_by_worker = 200;
constexpr std::size_t longest_name = 120;

double brief(double number) { return std::round(number * 1e5) / 1e5; }

class DataWriter {
 public:
  DataWriter(const profile::Survey& survey) : survey_(survey), table_(survey.table), crew_(crew_of(survey.table)) {}

  ProfileData write() && {
    std::vector<const ProfileTable::Function*> rows = rows_of(survey_);
    keep_first(rows, most_routines, "routine");
    if (crew_.workers.size() > most_workers) std::ranges::stable_sort(crew_.workers, std::greater(), &Worker::work);
    keep_first(crew_.workers, most_workers, "rank or thread");
    json page{
        {"seconds", table_.seconds()}, {"isRecorded", is_recorded(table_)}, {"hasBaseline", table_.change.has_value()}};
    page["routines"] = json::array();
    for (const ProfileTable::Function* row : rows) page["routines"].push_back(routine(*row, page["routines"].size()));
    page["calls"] = calls(rows);
    page["frames"] = frames();
    page["lines"] = lines();
    page["workers"] = workers();
    page["names"] = names_;
    page["files"] = files_;
    data_.json = page.dump(-1, ' ', false, json::error_handler_t::replace);
    return std::move(data_);
  }

 private:
  template <class Item>
  void keep_first(std::vector<Item>& items, std::size_t most, std::string_view kind) {
    if (items.size() <= most) return;
    data_.left_out.push_back(
        fmt::format("every {} but the costliest {} of {}", kind, with_commas(most), with_commas(items.size())));
    items.resize(most);
  }

  std::size_t name_number(const std::string& name) {
    const auto [entry, is_new] = name_numbers_.try_emplace(name, names_.size());
    if (is_new) names_.push_back(short_name(printable(name), longest_name));
    return entry->second;
  }

  json routine(const ProfileTable::Function& row, std::size_t place) {
    json result{
        {"id", name_number(row.name)},
        {"users", row.users},
        {"own", brief(row.seconds)},
        {"library", brief(row.library_seconds)},
        {"total", brief(row.total_seconds)},
        {"error", brief(error_of_share(table_, row.cost()))},
        {"notes", printable(trim(notes_on(row) + (row.users ? "" : fmt::format(" [{}]", base_name(row.module)))))}};
    if (row.calls) result["calls"] = *row.calls;
    if (!row.gprof_error.empty()) result["warning"] = printable("gprof " + row.gprof_error);
    if (row.change) {
      result["change"] = name_of(*row.change);
      result["before"] = brief(row.baseline_seconds.value_or(0));
    }
    const auto by_part = survey_.seconds_by_part.find(row.name);
    if (place >= most_routines_by_worker || by_part == survey_.seconds_by_part.end()) return result;
    for (const Worker& worker : crew_.workers) {
      double seconds = 0;
      for (const profile::Profile::Index part : worker.parts)
        seconds += by_part->second.contains(part) ? by_part->second.at(part) : 0;
      result["byWorker"].push_back(brief(seconds));
    }
    return result;
  }

  json calls(const std::vector<const ProfileTable::Function*>& rows) {
    std::vector<std::pair<const ProfileTable::Function*, const ProfileTable::Caller*>> all;
    for (const ProfileTable::Function* row : rows) {
      for (const ProfileTable::Caller& caller : row->callers) all.emplace_back(row, &caller);
    }
    std::ranges::stable_sort(all, std::greater(), [](const auto& call) { return call.second->seconds; });
    keep_first(all, most_calls, "caller");
    json result = json::array();
    for (const auto& [callee, caller] : all) {
      result.push_back(json{
          {"from", name_number(caller->name)}, {"to", name_number(callee->name)}, {"seconds", brief(caller->seconds)}});
      if (caller->calls) result.back()["count"] = *caller->calls;
    }
    return result;
  }

  json frames() {
    std::vector<double> sizes;
    for (const profile::Frame& frame : survey_.flame) sizes.push_back(frame.seconds);
    std::ranges::sort(sizes, std::greater());
    // No frame is wider than its caller, so what stays is a tree.
    const double too_small = sizes.size() > most_frames ? sizes[most_frames] : 0;
    keep_first(sizes, most_frames, "frame of the graph");
    json result = json::array();
    for (const profile::Frame& frame : survey_.flame) {
      if (frame.seconds > too_small)
        result.push_back(json{{"id", name_number(frame.name)},
                              {"users", frame.users},
                              {"depth", frame.depth},
                              {"seconds", brief(frame.seconds)}});
    }
    return result;
  }

  json lines() {
    std::vector<const ProfileTable::Line*> all;
    for (const ProfileTable::Line& line : table_.lines) {
      if (survey_.hosts.contains({line.file, line.line})) all.push_back(&line);
    }
    keep_first(all, most_lines, "line");
    std::map<std::string_view, std::size_t> file_numbers;
    json result = json::array();
    for (const ProfileTable::Line* line : all) {
      const auto [file, is_new] = file_numbers.try_emplace(line->file, files_.size());
      if (is_new) files_.push_back(printable(line->file));
      json hosts = json::array();
      for (const std::string& host : survey_.hosts.at({line->file, line->line})) {
        if (const auto known = name_numbers_.find(host); known != name_numbers_.end()) hosts.push_back(known->second);
      }
      json called = json::array();
      for (const ProfileTable::LibraryRoutine& each : at_most(3, line->library_routines))
        called.push_back(json{{"id", name_number(each.name)}, {"seconds", brief(each.seconds)}});
      data_.has_source = data_.has_source || !line->text.empty();
      result.push_back(json{{"file", file->second},
                            {"number", line->line},
                            {"text", printable(line->text)},
                            {"seconds", brief(table_.cost_of(*line))},
                            {"library", brief(line->library_seconds)},
                            {"hosts", hosts},
                            {"called", called}});
    }
    return result;
  }

  [[nodiscard]] json workers() const {
    json result = json::array();
    for (const Worker& worker : crew_.workers) {
      json threads = json::array();
      for (const profile::Profile::Index part : at_most(most_threads, worker.parts))
        threads.push_back(brief(table_.parts[part].seconds));
      result.push_back(json{{"name", worker.name},
                            {"seconds", brief(worker.seconds)},
                            {"waiting", brief(worker.waiting)},
                            {"threads", threads}});
    }
    return result;
  }

  const profile::Survey& survey_;
  const ProfileTable& table_;
  Crew crew_;
  ProfileData data_;
  std::map<std::string, std::size_t> name_numbers_;
  Strings names_;
  Strings files_;
};

}  // namespace

std::vector<const ProfileTable::Function*> rows_of(const profile::Survey& survey) {
  std::vector<const ProfileTable::Function*> rows;
  for (const auto* group : {&survey.table.routines, &survey.others}) {
    for (const ProfileTable::Function& row : *group) rows.push_back(&row);
  }
  // So the callers of what is costly are kept too, and what has shrunk.
  std::ranges::stable_sort(rows, std::greater(), [](const ProfileTable::Function* row) {
    return std::max(row->total_seconds, row->baseline_seconds.value_or(0));
  });
  return rows;
}

ProfileData data_of(const profile::Survey& survey) { return DataWriter(survey).write(); }

}  // namespace fprofdoctor::report::html
