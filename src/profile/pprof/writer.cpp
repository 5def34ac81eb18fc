#include "profile/pprof/pprof.hpp"

#include <bit>
#include <cmath>
#include <set>
#include <tuple>

#include "base/interned.hpp"
#include "profile/pprof/fields.hpp"
#include "profile/pprof/gzip.hpp"
#include "profile/pprof/wire.hpp"

namespace fprofdoctor::profile {

namespace {

class PprofWriter {
 public:
  explicit PprofWriter(const Profile& profile) : profile_(profile) { text(""); }

  std::string write() && {
    for (const auto& [type, unit] : {std::pair{"samples", "count"},
                                     {"calls", "count"},
                                     {"cpu", "nanoseconds"},
                                     {"kernel", "nanoseconds"},
                                     {"blocked", "nanoseconds"}})
      file_.part(in_profile::sample_type, text_pair(type, unit));
    for (Profile::Index i = 0; i < profile_.modules.size(); ++i) {
      MessageWriter mapping;
      mapping.number(in_mapping::id, i + 1).number(in_mapping::file, text(profile_.modules[i]));
      if (const auto build = profile_.builds.find(i); build != profile_.builds.end())
        mapping.number(in_mapping::build_id, text(build->second.id))
            .number(in_mapping::compiler, text(build->second.compiler))
            .number(in_mapping::path, text(build->second.path));
      for (const auto field :
           {in_mapping::has_functions, in_mapping::has_files, in_mapping::has_lines, in_mapping::has_inlined})
        mapping.number(field, 1);
      file_.part(in_profile::mapping, mapping.bytes);
    }
    for (const Profile::Sample& sample : profile_.samples) {
      add_sample(sample.stack, sample.part, sample.cut,
                 {whole(sample.ticks > 0 ? sample.ticks : sample.weight), 0,
                  whole(sample.weight) * (1'000'000'000 / profile_.rate), whole(1e9 * sample.kernel_seconds), 0});
    }
    for (const Profile::Wait& wait : profile_.waits)
      add_sample(wait.stack, wait.part, false, {0, 0, 0, 0, whole(1e9 * wait.seconds)}, wait.awaited);
    for (const Profile::Arc& arc : profile_.arcs) {
      std::vector<std::uint64_t> ends{location_id({arc.callee})};
      if (arc.caller) ends.push_back(location_id({*arc.caller}));
      file_.part(in_profile::sample, MessageWriter()
                                         .numbers(in_sample::locations, ends)
                                         .numbers(in_sample::values, {0, arc.count, 0, 0, 0})
                                         .bytes);
    }
    add_evidence();
    const Profile::Run& run = profile_.run;
    MessageWriter facts;
    facts.numbers(in_run::command, texts(run.command))
        .numbers(in_run::settings, texts(run.settings))
        .number(in_run::sampler, text(run.sampler))
        .number(in_run::failure, text(run.failure))
        .number(in_run::is_unfinished, run.is_finished ? 0 : 1)
        .numbers(in_run::replaced_modules, texts(run.replaced_modules))
        .numbers(in_run::changed_sources, texts(run.changed_sources))
        .number(in_run::ranks, static_cast<std::uint64_t>(run.ranks))
        .numbers(in_run::missing_ranks, {run.missing_ranks.begin(), run.missing_ranks.end()})
        .numbers(in_run::unreadable, texts(run.unreadable))
        .numbers(in_run::remote_starters, texts(run.remote_starters))
        .number(in_run::processor, text(run.processor))
        .number(in_run::vector_bytes, run.vector_bytes)
        .numbers(in_run::absent_sources, texts(run.absent_sources))
        .number(in_run::faulted_bytes, run.paging.faulted_bytes)
        .number(in_run::peak_bytes, run.paging.peak_bytes);
    file_.numbers(in_profile::comment, texts(profile_.remarks))
        .part(in_profile::run, facts.bytes)
        .number(in_profile::started, whole(1e9 * run.started))
        .number(in_profile::duration, whole(1e9 * run.wall_seconds))
        .part(in_profile::period_type, text_pair("cpu", "nanoseconds"))
        .number(in_profile::period, 1'000'000'000 / profile_.rate)
        .number(in_profile::default_sample_type, text("cpu"))
        .number(in_profile::format, recording_format)
        .number(in_profile::is_from_gmon, profile_.source == Profile::Source::gmon ? 1 : 0);
    for (const std::string& each : texts_.values()) file_.part(in_profile::text, each);
    return std::move(file_.bytes);
  }

 private:
  std::uint64_t text(const std::string& value) { return texts_.number_of(value); }
  std::vector<std::uint64_t> texts(const Strings& values) {
    std::vector<std::uint64_t> numbers;
    for (const std::string& value : values) numbers.push_back(text(value));
    return numbers;
  }
  static std::uint64_t whole(double number) { return static_cast<std::uint64_t>(std::llround(number)); }
  std::string text_pair(const std::string& first, const std::string& second) {
    return MessageWriter().number(in_pair::first, text(first)).number(in_pair::second, text(second)).bytes;
  }

  /// Numbers a message by its content, and writes it when it is new.
  std::uint64_t id_of(MessageWriter message, Interned<std::string>& known, std::uint64_t field) {
    const std::size_t before = known.values().size();
    const std::uint64_t id = known.number_of(message.bytes) + 1;
    if (id > before) file_.part(field, message.number(in_function::id, id).bytes);
    return id;
  }

  /// pprof keeps the source file with the function, so one whose lines lie in two files is written twice.
  std::uint64_t function_id(std::optional<Profile::Index> index, const std::string& file) {
    MessageWriter message;
    message.number(in_function::file, text(file));
    if (!index)
      return id_of(message.number(in_function::name, text("(in no routine)")), functions_, in_profile::function);
    const Profile::Function& function = profile_.functions[*index];
    const Profile::Name& name = profile_.names.at(*index);
    message.number(in_function::name, text(name.text()))
        .number(in_function::symbol, text(function.symbol))
        .number(in_function::own_number, *index + 1)
        .number(in_function::source_name, text(name.name))
        .number(in_function::part, text(name.part))
        .number(in_function::written_as, text(name.written_as))
        .numbers(in_function::also_named, texts(name.also_named))
        .number(in_function::unit, text(name.unit))
        .number(in_function::compiler, text(name.compiler))
        .number(in_function::users, function.users ? 1 : 0)
        .number(in_function::is_hook, function.is_hook ? 1 : 0)
        .number(in_function::is_region, function.is_region ? 1 : 0)
        .number(in_function::runtime, static_cast<std::uint64_t>(function.runtime));
    return id_of(message, functions_, in_profile::function);
  }

  std::uint64_t location_id(const Profile::Location& location) {
    const std::string file = location.line ? profile_.files[location.line->file] : "";
    MessageWriter line;
    if (location.line) {
      const auto source = profile_.source_text.find(*location.line);
      line.number(in_line::number, location.line->number)
          .number(in_line::text, source == profile_.source_text.end() ? 0 : text(source->second));
    }
    MessageWriter message;
    message.number(in_location::mapping, location.function ? profile_.functions[*location.function].module + 1 : 1);
    message.number(in_location::address, location.code.start);
    const std::string host_file = location.host_line ? profile_.files[location.host_line->file] : "";
    if (location.inlined) {
      MessageWriter copy;
      copy.number(in_function::name, text(profile_.inlined_copies[*location.inlined].name))
          .number(in_function::file, text(file));
      message.part(in_location::line,
                   line.number(in_line::function, id_of(copy, functions_, in_profile::function)).bytes);
      line = {};
      line.number(in_line::number, location.host_line ? location.host_line->number : 0);
    }
    message.part(
        in_location::line,
        line.number(in_line::function, function_id(location.function, location.inlined ? host_file : file)).bytes);
    return id_of(message, locations_, in_profile::location);
  }

  std::vector<std::uint64_t> location_ids(const std::vector<Profile::Index>& locations) {
    std::vector<std::uint64_t> ids;
    for (const Profile::Index location : locations) {
      const auto [entry, is_new] = location_ids_.try_emplace(location);
      if (is_new) entry->second = location_id(profile_.locations[location]);
      ids.push_back(entry->second);
    }
    return ids;
  }

  void add_evidence() {
    for (const auto& [locations, turn] : profile_.loops) {
      const auto numbers = std::bit_cast<TurnNumbers>(turn);
      file_.part(in_profile::loop, MessageWriter()
                                       .numbers(in_loop::locations, location_ids(locations))
                                       .numbers(in_loop::turn, {numbers.begin(), numbers.end()})
                                       .bytes);
    }
    for (const auto& [location, exponent] : profile_.powers) {
      file_.part(in_profile::power, MessageWriter()
                                        .number(in_pair::first, location_ids({location})[0])
                                        .number(in_pair::second, std::bit_cast<std::uint64_t>(exponent))
                                        .bytes);
    }
    for (const auto& [line, written] : profile_.listing) {
      file_.part(in_profile::listed_line, MessageWriter()
                                              .number(in_listed_line::file, text(profile_.files[line.file]))
                                              .number(in_listed_line::number, line.number)
                                              .number(in_listed_line::text, text(written))
                                              .bytes);
    }
  }

  void add_sample(Profile::Index stack_index, Profile::Index part_index, bool is_cut,
                  const std::vector<std::uint64_t>& values, Awaited awaited = Awaited::unknown) {
    MessageWriter message;
    message.numbers(in_sample::locations, location_ids(profile_.stacks[stack_index]))
        .numbers(in_sample::values, values);
    message.number(in_sample::awaited, static_cast<std::uint64_t>(awaited));
    // As text, since pprof takes a numeric label of zero for none.
    const Profile::Part& part = profile_.parts.at(part_index);
    for (const auto& [key, value] : {std::pair{"rank", part.rank}, {"process", part.pid}, {"thread", part.thread}}) {
      if (value) message.part(in_sample::label, text_pair(key, std::to_string(*value)));
    }
    for (const auto& [key, value] : {std::pair{"host", part.host}, {"program", part.program}}) {
      if (!value.empty()) message.part(in_sample::label, text_pair(key, value));
    }
    message.number(in_sample::began, whole(1e3 * part.began)).number(in_sample::ended, whole(1e3 * part.ended));
    if (parts_written_.insert(part_index).second)
      message.number(in_sample::queued, whole(1e3 * part.queued_seconds))
          .numbers(in_sample::cores, {part.cores.begin(), part.cores.end()});
    if (is_cut) message.part(in_sample::label, text_pair("stack", "cut"));
    file_.part(in_profile::sample, message.bytes);
  }

  const Profile& profile_;
  MessageWriter file_;
  Interned<std::string> texts_;
  Interned<std::string> functions_;
  Interned<std::string> locations_;
  std::map<Profile::Index, std::uint64_t> location_ids_;
  std::set<Profile::Index> parts_written_;
};

}  // namespace

std::string write_pprof(const Profile& profile) { return gzipped(PprofWriter(profile).write()); }

}  // namespace fprofdoctor::profile
