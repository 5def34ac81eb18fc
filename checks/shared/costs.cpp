#include "checks/shared/costs.hpp"

#include "base/short_name.hpp"
#include "toolchain/producer.hpp"

namespace fprofdoctor::checks {

namespace {

constexpr double least_share_of_a_reason = 0.1;
constexpr double least_seconds_of_a_reason = 0.15;

}  // namespace

const Profile& need_recording(const Facts& facts) {
  const Profile& recorded = *facts.need<RecordedRun>().profile;
  if (recorded.source != Profile::Source::recording) not_applicable("gmon.out does not tell why a program is slow");
  return recorded;
}

const Profile& need_recording_with_facts(const Facts& facts) {
  const Profile& recorded = need_recording(facts);
  if (recorded.run.command.empty()) not_applicable("a recording of an earlier release has its own remark on this");
  return recorded;
}

double cpu_seconds_of(const Profile& recorded) {
  double weight = 0;
  for (const Profile::Sample& sample : recorded.samples) weight += sample.weight;
  return weight / recorded.rate;
}

bool StackTime::is_compiled_by_user() const {
  if (library.empty()) return true;
  const Profile::Function& innermost = recorded.function_at(library[0]);
  return innermost.module == recorded.function_at(users).module && innermost.symbol.starts_with("_Z");
}

LibraryRoutines::LibraryRoutines(const Profile& recorded, const std::function<bool(std::string_view)>& is_of_kind)
    : recorded_(recorded) {
  for (const Profile::Function& function : recorded.functions)
    members_.push_back(!function.users &&
                       is_of_kind(std::string_view(function.symbol).substr(0, function.symbol.find('@'))));
}

bool LibraryRoutines::holds(Profile::Index location) const {
  const std::optional<Profile::Index> function = recorded_.locations[location].function;
  return function && members_[*function];
}

bool LibraryRoutines::holds_any(std::span<const Profile::Index> locations) const {
  return std::ranges::any_of(locations, [&](Profile::Index location) { return holds(location); });
}

Costs::Costs(const Profile& recorded, const std::function<double(const StackTime&)>& measure) : recorded_(&recorded) {
  std::vector<std::pair<double, double>> times(recorded.stacks.size());
  for (const Profile::Sample& sample : recorded.samples) {
    times[sample.stack].first += sample.weight / recorded.rate;
    times[sample.stack].second += sample.kernel_seconds;
  }
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::span stack(recorded.stacks[i]);
    const std::size_t frame = recorded.users_frame(recorded.stacks[i]);
    if (frame == stack.size() || times[i].first == 0) continue;
    add(stack[frame], measure({recorded, stack.first(frame), stack[frame], stack.subspan(frame + 1), times[i].first,
                               times[i].second}));
  }
}

void Costs::add(Profile::Index location, double seconds) {
  if (seconds <= 0) return;
  const Profile::Location& place = recorded_->locations[location];
  lines_.try_emplace({place.line, recorded_->routine_at(place)}, Line{location}).first->second.seconds += seconds;
  seconds_ += seconds;
}

double Costs::share() const { return seconds_ / std::max(cpu_seconds_of(*recorded_), 0.01); }
bool Costs::matters() const { return seconds_ >= least_seconds_of_a_reason && share() >= least_share_of_a_reason; }

std::vector<Costs::Line> Costs::ranked() const {
  std::vector<Line> lines;
  lines.reserve(lines_.size());
  for (const auto& [key, line] : lines_) lines.push_back(line);
  std::ranges::stable_sort(lines, std::greater(), &Line::seconds);
  return lines;
}

Profile::Index Costs::costliest_line() const { return ranked().at(0).location; }

Profile::Index Costs::costliest_line_of_costliest_routine() const {
  std::map<std::string, double> routines;
  for (const auto& [key, line] : lines_) routines[key.second] += line.seconds;
  const auto merit = [&](const auto& each) { return std::pair(routines[each.first.second], each.second.seconds); };
  return std::ranges::max_element(lines_, {}, merit)->second.location;
}

Finding Costs::reason(Profile::Index location, std::string_view what) const {
  return {.severity = Severity::note,
          .summary = fmt::format("{} of the time {}", percent(std::min(share(), 1.0), 1), what),
          .location = place_in(*recorded_, location),
          .seconds = seconds_,
          .share = share()};
}

Strings Costs::other_lines() const {
  const double all = cpu_seconds_of(*recorded_);
  const std::vector<Line> lines = ranked();
  Strings places;
  for (const Line& line : at_most(4, lines)) {
    const Location place = place_in(*recorded_, line.location);
    if (line.seconds < 0.03 * all) break;
    places.push_back(fmt::format(
        "{} at {}", percent(line.seconds, all),
        place.line > 0 ? fmt::format("{}:{}", base_name(place.file), place.line) : short_name(place.function)));
  }
  return places.size() > 1 ? Strings{fmt::format("The costliest places have {}.", listed(places))} : Strings();
}

std::string Costs::where() const {
  const Strings others = other_lines();
  const std::string place = place_text(*recorded_, costliest_line());
  if (ranked().at(0).seconds >= 0.6 * seconds_) return fmt::format("Most of it is for {}.", place);
  return others.empty() ? fmt::format("It is spread over many lines; the costliest is {}.", place) : others[0];
}

Costs costs_of_loops(const Profile& recorded, const std::vector<const Profile::Loop*>& loops) {
  // A sample lands after the slow instruction, so all of a loop's time goes to its telling line.
  std::map<Profile::Index, Profile::Index> telling;
  for (const Profile::Loop* loop : loops) {
    for (const Profile::Index location : loop->locations) telling.try_emplace(location, loop->locations[0]);
  }
  Costs costs(recorded);
  for (const Profile::Sample& sample : recorded.samples) {
    if (const auto found = telling.find(recorded.stacks[sample.stack][0]); found != telling.end())
      costs.add(found->second, sample.weight / recorded.rate - sample.kernel_seconds);
  }
  return costs;
}

Location place_in(const Profile& recorded, Profile::Index location) {
  const Profile::Location& place = recorded.locations[location];
  return {place.line ? recorded.files[place.line->file] : "", place.line ? place.line->number : 0,
          recorded.routine_at(place)};
}

std::string place_text(const Profile& recorded, Profile::Index location) {
  const Location place = place_in(recorded, location);
  const std::string routine = short_name(place.function, 50);
  return place.line > 0 ? fmt::format("{}:{}, in {}", base_name(place.file), place.line, routine) : routine;
}

std::string statement_in(const Profile& recorded, Profile::Index location) {
  const std::optional<Profile::Line>& line = recorded.locations[location].line;
  return line && recorded.source_text.contains(*line) ? recorded.source_text.at(*line) : "";
}

bool is_fortran_at(const Profile& recorded, Profile::Index location) {
  const std::string& symbol = recorded.function_at(location).symbol;
  const std::string file = place_in(recorded, location).file;
  if (!file.empty()) return source_language(file) == Language::fortran;
  return symbol.ends_with('_') || contains_any(symbol, {"_MOD_", "_mp_"}) || symbol.starts_with("_Q");
}

std::optional<Strings> flags_of(const Profile::Name& routine) {
  if (!toolchain::records_flags(routine.compiler)) return std::nullopt;
  return toolchain::flags_as_given(split_words(routine.compiler));
}

void need_flags(const Profile& recorded) {
  if (std::ranges::none_of(recorded.names,
                           [](const auto& each) { return toolchain::records_flags(each.second.compiler); }))
    not_known("the recording has no compiler flags; GCC keeps them with -g, and Clang with -g -grecord-command-line");
}

void need_trials(const Facts& facts) {
  if (!facts.setup().tries_cures) not_applicable("only a trial can tell: profile DIR --build --run --verify");
}

Fix source_fix(std::string summary, const Profile& recorded, Profile::Index location, const Strings& now,
               const Strings& better) {
  if (better.empty()) return {std::move(summary)};
  const std::string_view mark = is_fortran_at(recorded, location) ? "!" : "//";
  const Strings old = now.empty() ? Strings() : Strings{fmt::format("{} Now:", mark)} + now;
  return {std::move(summary),
          {paste(old + Strings{fmt::format("{} {}", mark, now.empty() ? "For example:" : "Write:")} + better)},
          "",
          !now.empty()};
}

}  // namespace fprofdoctor::checks
