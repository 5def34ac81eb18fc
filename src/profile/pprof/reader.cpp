#include "profile/pprof/pprof.hpp"

#include <bit>
#include <map>
#include <tuple>

#include "base/errors.hpp"
#include "base/interned.hpp"
#include "base/limits.hpp"
#include "profile/pprof/fields.hpp"
#include "profile/pprof/gzip.hpp"
#include "profile/pprof/wire.hpp"

namespace fprofdoctor::profile {

namespace {

std::uint64_t format_of(const MessageReader& file) {
  try {
    return file.number(in_profile::format);
  } catch (const std::invalid_argument&) {
    return 0;
  }
}

/// The writer numbers each kind of part from 1, in order. A reference to none throws std::out_of_range.
class PprofReader {
 public:
  explicit PprofReader(const MessageReader& file)
      : file_(file), texts_(file.parts(in_profile::text)), period_(file.number(in_profile::period)) {}

  Profile read() && {
    if (period_ < 1000 || period_ > 1'000'000'000) throw std::invalid_argument("it has no sampling period");
    profile_.source = file_.number(in_profile::is_from_gmon) != 0 ? Profile::Source::gmon : Profile::Source::recording;
    profile_.rate = static_cast<std::uint32_t>(1'000'000'000 / period_);
    for (const MessageReader& mapping : file_.parts(in_profile::mapping)) {
      profile_.builds[static_cast<Profile::Index>(profile_.modules.size())] = {
          text(mapping.number(in_mapping::build_id)), text(mapping.number(in_mapping::compiler)),
          text(mapping.number(in_mapping::path))};
      profile_.modules.push_back(text(mapping.number(in_mapping::file)));
    }
    if (profile_.modules.empty()) throw std::invalid_argument("it names no program");
    for (const MessageReader& function : file_.parts(in_profile::function)) add_function(function);
    for (const MessageReader& location : file_.parts(in_profile::location)) add_location(location);
    for (const MessageReader& sample : file_.parts(in_profile::sample)) add_sample(sample);
    add_evidence();
    profile_.remarks = texts(file_, in_profile::comment);
    for (const MessageReader& run : file_.parts(in_profile::run)) add_run(run);
    profile_.files = files_.values();
    profile_.stacks = stacks_.values();
    return std::move(profile_);
  }

 private:
  /// What pprof calls a function.
  struct Entry {
    std::uint64_t name = 0;
    std::optional<Profile::Index> file;
    std::optional<Profile::Index> function;
  };

  /// Many parts can refer to one long text, so the copies count against the limit.
  std::string text(std::uint64_t index) {
    const std::string_view found = texts_.at(index).bytes;
    bytes_copied_ += found.size();
    if (bytes_copied_ > largest_recording) throw std::length_error("too large");
    return std::string(found);
  }

  Strings texts(const MessageReader& message, std::uint64_t field) {
    Strings all;
    for (const std::uint64_t index : message.numbers(field)) all.push_back(text(index));
    return all;
  }
  static double seconds_of(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

  static int rank_from(std::uint64_t number) {
    if (number > most_ranks) throw std::invalid_argument("it claims more ranks than any job has");
    return static_cast<int>(number);
  }

  void add_run(const MessageReader& run) {
    profile_.run = {.command = texts(run, in_run::command),
                    .settings = texts(run, in_run::settings),
                    .sampler = text(run.number(in_run::sampler)),
                    .wall_seconds = seconds_of(file_.number(in_profile::duration)),
                    .failure = text(run.number(in_run::failure)),
                    .is_finished = run.number(in_run::is_unfinished) == 0,
                    .replaced_modules = texts(run, in_run::replaced_modules),
                    .changed_sources = texts(run, in_run::changed_sources),
                    .absent_sources = texts(run, in_run::absent_sources),
                    .ranks = rank_from(run.number(in_run::ranks)),
                    .started = seconds_of(std::min(file_.number(in_profile::started), std::uint64_t{1} << 62U)),
                    .unreadable = texts(run, in_run::unreadable),
                    .remote_starters = texts(run, in_run::remote_starters),
                    .processor = text(run.number(in_run::processor)),
                    .vector_bytes = static_cast<unsigned>(run.number(in_run::vector_bytes)),
                    .paging = {run.number(in_run::faulted_bytes), run.number(in_run::peak_bytes)}};
    for (const std::uint64_t rank : run.numbers(in_run::missing_ranks))
      profile_.run.missing_ranks.push_back(rank_from(rank));
  }

  void add_function(const MessageReader& message) {
    Entry& entry = entries_.emplace_back(Entry{message.number(in_function::name)});
    if (const std::uint64_t file = message.number(in_function::file); file != 0)
      entry.file = files_.number_of(text(file));
    const std::uint64_t own_number = message.number(in_function::own_number);
    if (own_number == 0) return;
    entry.function = own_numbers_.number_of(own_number);
    if (*entry.function < profile_.functions.size()) return;
    const std::uint64_t runtime = message.number(in_function::runtime);
    profile_.functions.push_back({text(message.number(in_function::symbol)), 0, message.number(in_function::users) != 0,
                                  message.number(in_function::is_hook) != 0,
                                  message.number(in_function::is_region) != 0,
                                  runtime <= 2 ? static_cast<Profile::Runtime>(runtime) : Profile::Runtime::other});
    Profile::Name& name = profile_.names[*entry.function];
    name = {text(message.number(in_function::source_name)), text(message.number(in_function::part)),
            texts(message, in_function::also_named),        text(message.number(in_function::written_as)),
            text(message.number(in_function::unit)),        text(message.number(in_function::compiler))};
  }

  void add_location(const MessageReader& message) {
    const std::vector<MessageReader> lines = message.parts(in_location::line);
    const Entry& inner = entries_.at(lines.at(0).number(in_line::function) - 1);
    const Entry& outer = entries_.at(lines.back().number(in_line::function) - 1);
    Profile::Location& location = profile_.locations.emplace_back(Profile::Location{outer.function});
    const std::uint64_t module = message.number(in_location::mapping) - 1;
    if (module >= profile_.modules.size()) throw std::out_of_range("mapping");
    if (outer.function) profile_.functions[*outer.function].module = static_cast<Profile::Index>(module);
    if (const Address address = message.number(in_location::address); address > 0)
      location.code = {address, address + 1};
    if (lines.size() > 1) {
      if (outer.file)
        location.host_line = {*outer.file, static_cast<std::uint32_t>(lines.back().number(in_line::number))};
      location.inlined = copies_.number_of({inner.name, outer.name});
      if (*location.inlined == profile_.inlined_copies.size())
        profile_.inlined_copies.push_back({text(inner.name), text(outer.name)});
    }
    if (!inner.file) return;
    location.line = {*inner.file, static_cast<std::uint32_t>(lines[0].number(in_line::number))};
    if (const std::uint64_t source = lines[0].number(in_line::text); source != 0)
      profile_.source_text[*location.line] = text(source);
  }

  [[nodiscard]] std::vector<Profile::Index> locations_with(const std::vector<std::uint64_t>& ids) const {
    std::vector<Profile::Index> locations;
    for (const std::uint64_t id : ids) {
      if (id - 1 >= profile_.locations.size()) throw std::out_of_range("location");
      locations.push_back(static_cast<Profile::Index>(id - 1));
    }
    if (locations.empty()) throw std::out_of_range("location");
    return locations;
  }

  void add_evidence() {
    for (const MessageReader& loop : file_.parts(in_profile::loop)) {
      TurnNumbers turn{};
      std::ranges::copy(at_most(turn.size(), loop.numbers(in_loop::turn)), turn.begin());
      profile_.loops.push_back({locations_with(loop.numbers(in_loop::locations)), std::bit_cast<Turn>(turn)});
    }
    for (const MessageReader& power : file_.parts(in_profile::power))
      profile_.powers.push_back(
          {locations_with({power.number(in_pair::first)})[0], std::bit_cast<double>(power.number(in_pair::second))});
    for (const MessageReader& line : file_.parts(in_profile::listed_line)) {
      const Profile::Line place{files_.number_of(text(line.number(in_listed_line::file))),
                                static_cast<std::uint32_t>(line.number(in_listed_line::number))};
      profile_.listing[place] = text(line.number(in_listed_line::text));
    }
  }

  void add_sample(const MessageReader& message) {
    const std::vector<Profile::Index> stack = locations_with(message.numbers(in_sample::locations));
    const std::optional<Profile::Index> innermost = profile_.locations[stack.at(0)].function;
    std::vector<std::uint64_t> values = message.numbers(in_sample::values);
    if (values.at(in_values::calls) > 0 && innermost)
      profile_.arcs.push_back({.count = values[in_values::calls],
                               .callee = *innermost,
                               .caller = stack.size() > 1 ? profile_.locations[stack[1]].function : std::nullopt});
    const std::uint64_t weight = values.at(in_values::nanoseconds) / period_;
    // Earlier releases wrote only these.
    values.resize(in_values::count);
    if (weight == 0 && values[in_values::blocked] == 0) return;
    all_weight_ += weight;
    if (all_weight_ > std::uint64_t{1} << 50U) throw std::invalid_argument("it claims more time than any run takes");

    std::map<std::string_view, std::string_view> labels;
    for (const MessageReader& label : message.parts(in_sample::label))
      labels[texts_.at(label.number(in_pair::first)).bytes] = texts_.at(label.number(in_pair::second)).bytes;
    const Profile::Index part = part_of(labels, message);
    const std::uint64_t awaited = message.number(in_sample::awaited);
    if (values[in_values::blocked] > 0)
      profile_.waits.push_back(
          {stacks_.number_of(stack), part, seconds_of(values[in_values::blocked]),
           awaited <= static_cast<std::uint64_t>(Awaited::child) ? static_cast<Awaited>(awaited) : Awaited::unknown});
    if (weight == 0) return;
    profile_.samples.push_back({stacks_.number_of(stack), part, static_cast<double>(weight),
                                seconds_of(std::min(values[in_values::in_kernel], values[in_values::nanoseconds])),
                                static_cast<double>(values[in_values::ticks]), labels.contains("stack")});
  }

  Profile::Index part_of(std::map<std::string_view, std::string_view>& labels, const MessageReader& sample) {
    const auto number = [&](std::string_view key) {
      const std::string_view digits = labels[key];
      return digits.size() < 10 && is_digits(digits) ? std::optional(std::stoi(std::string(digits))) : std::nullopt;
    };
    const Profile::Index process =
        processes_.number_of({number("rank"), number("process"), labels["host"], labels["program"]});
    const Profile::Index index = threads_.number_of({process, number("thread")});
    if (index < profile_.parts.size()) return index;
    profile_.parts.push_back({process, number("process"), number("thread"), number("rank"),
                              std::string(labels["host"].substr(0, 255)), std::string(labels["program"].substr(0, 255)),
                              static_cast<double>(sample.number(in_sample::began)) / 1e3,
                              static_cast<double>(sample.number(in_sample::ended)) / 1e3,
                              static_cast<double>(sample.number(in_sample::queued)) / 1e3});
    for (const std::uint64_t core : sample.numbers(in_sample::cores))
      profile_.parts.back().cores.push_back(static_cast<unsigned>(core));
    return index;
  }

  MessageReader file_;
  std::vector<MessageReader> texts_;
  std::uint64_t period_;
  std::uint64_t bytes_copied_ = 0;
  std::uint64_t all_weight_ = 0;
  Profile profile_;
  std::vector<Entry> entries_;
  Interned<std::uint64_t> own_numbers_;
  Interned<std::string> files_;
  Interned<std::pair<std::uint64_t, std::uint64_t>> copies_;
  Interned<std::vector<Profile::Index>> stacks_;
  Interned<std::tuple<std::optional<int>, std::optional<int>, std::string_view, std::string_view>> processes_;
  Interned<std::pair<Profile::Index, std::optional<int>>> threads_;
};

}  // namespace

Profile read_pprof(std::string_view bytes, const std::string& file) {
  if (!looks_like_pprof(bytes))
    throw InputError(
        fmt::format("{} is {}", file, bytes.empty() ? "empty" : "not a recording: those start as gzip files do"));
  try {
    if (bytes.size() > largest_recording) throw std::length_error("too large");
    const std::string plain = gunzipped(bytes, largest_recording);
    const std::uint64_t format = format_of({plain});
    if (format == 0)
      throw InputError(fmt::format(
          "{} is a gzip file, but not a recording of fprofdoctor's. For another program's profile, use go tool pprof",
          file));
    if (format > recording_format) throw InputError(fmt::format("{} is from a later version of fprofdoctor", file));
    return PprofReader({plain}).read();
  } catch (const std::length_error&) {
    throw InputError(
        fmt::format("{} holds more than {}, the limit for a recording", file, size_text(largest_recording)));
  } catch (const std::out_of_range&) {
    throw InputError(fmt::format("the recording {} cannot be read: it refers to a part that it lacks", file));
  } catch (const std::invalid_argument& fault) {
    throw InputError(fmt::format("the recording {} cannot be read: {}", file, fault.what()));
  }
}

}  // namespace fprofdoctor::profile
