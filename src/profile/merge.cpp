#include "profile/merge.hpp"

#include <functional>
#include <stdexcept>

namespace fprofdoctor::profile {

/// The numbers in the sum, by those in one recording.
struct Merger::Translation {
  std::vector<Index> functions;
  std::vector<Index> locations;

  [[nodiscard]] std::optional<Index> function(std::optional<Index> index) const {
    return index ? std::optional(functions[*index]) : std::nullopt;
  }
};

void Merger::add_code(const Profile& more, Translation& to) {
  std::vector<Index> modules;
  for (Index i = 0; i < more.modules.size(); ++i) {
    const Profile::Build build = more.builds.contains(i) ? more.builds.at(i) : Profile::Build();
    modules.push_back(modules_.number_of({more.modules[i], build.id}));
    if (modules.back() == sum_.modules.size()) sum_.modules.push_back(more.modules[i]);
    sum_.builds[modules.back()] = build;
  }
  std::map<Index, std::string> homes;
  for (const Profile::Location& location : more.locations) {
    // One rank may have seen a routine only in code that was inlined in it.
    const std::optional<Profile::Line>& own = location.inlined ? location.host_line : location.line;
    if (location.function && own) homes.try_emplace(*location.function, more.files[own->file]);
  }
  // Static routines may share a symbol, and without lines only their order tells them apart.
  std::map<std::tuple<Index, std::string, std::string>, unsigned> namesakes;
  for (Index i = 0; i < more.functions.size(); ++i) {
    Profile::Function function = more.functions[i];
    function.module = modules[function.module];
    const Profile::Name& name = more.names.at(i);
    const std::string key = function.symbol + " " + name.text();
    // One that was only jumped through has no line, so the first file of each name counts as none.
    if (!homes[i].empty() && first_homes_.try_emplace({function.module, key}, homes[i]).first->second == homes[i])
      homes[i].clear();
    to.functions.push_back(
        functions_.number_of({function.module, key, homes[i], namesakes[{function.module, key, homes[i]}]++}));
    if (to.functions.back() < sum_.functions.size()) continue;
    sum_.functions.push_back(function);
    sum_.names[to.functions.back()] = name;
  }
  const auto line_of = [&](std::optional<Profile::Line> line) {
    if (line) line->file = files_.number_of(more.files[line->file]);
    return line;
  };
  for (const auto& [line, text] : more.source_text) sum_.source_text.try_emplace(line_of(line).value_or(line), text);
  for (const auto& [line, text] : more.listing) sum_.listing.try_emplace(line_of(line).value_or(line), text);
  for (Profile::Location location : more.locations) {
    if (location.inlined) {
      const Profile::InlinedCopy& copy = more.inlined_copies[*location.inlined];
      location.inlined = copies_.number_of({copy.name, copy.host});
      if (*location.inlined == sum_.inlined_copies.size()) sum_.inlined_copies.push_back(copy);
    }
    location = {to.function(location.function), location.code, location.inlined, line_of(location.line),
                line_of(location.host_line)};
    to.locations.push_back(
        locations_.number_of({location.function, location.inlined, location.line, location.host_line}));
    if (to.locations.back() == sum_.locations.size()) sum_.locations.push_back(location);
  }
}

void Merger::add_run(const Profile& more) {
  Profile::Run& run = sum_.run;
  run.wall_seconds = std::max(run.wall_seconds, more.run.wall_seconds);
  run.is_finished = run.is_finished && more.run.is_finished;
  if (run.failure.empty()) run.failure = more.run.failure;
  for (const std::string& name : more.run.replaced_modules) add_once(run.replaced_modules, name);
  for (const std::string& name : more.run.changed_sources) add_once(run.changed_sources, name);
  for (const std::string& name : more.run.absent_sources) add_once(run.absent_sources, name);
  for (const std::string& name : more.run.remote_starters) add_once(run.remote_starters, name);
  for (const std::string& reason : more.run.unreadable) add_once(run.unreadable, reason);
  if (recordings_ > 0) run.paging += more.run.paging;
  run.ranks = std::max(run.ranks, more.run.ranks);
  if (run.missing_ranks.empty()) run.missing_ranks = more.run.missing_ranks;
  // Each rank says much the same, with numbers and names of its own.
  for (const std::string& remark : more.remarks) {
    std::string kind = remark;
    std::erase_if(kind, std::not_fn(is_letter));
    kind.resize(16);
    if (kinds_of_remark_.try_emplace(kind, recordings_).first->second == recordings_) sum_.remarks.push_back(remark);
  }
  ++recordings_;
}

void Merger::add(const Profile& more) {
  if (sum_.modules.empty()) std::tie(sum_.rate, sum_.source, sum_.run) = std::tie(more.rate, more.source, more.run);
  if (more.rate != sum_.rate || more.source != sum_.source)
    throw std::invalid_argument("it was sampled in another way");
  Translation to;
  add_code(more, to);
  add_run(more);
  std::vector<Index> stacks;
  for (std::vector<Index> stack : more.stacks) {
    for (Index& location : stack) location = to.locations[location];
    stacks.push_back(stacks_.number_of(stack));
  }
  const auto first_part = static_cast<Index>(sum_.parts.size());
  const Index first_process = processes_;
  for (Profile::Part part : more.parts) {
    part.process += first_process;
    processes_ = std::max(processes_, part.process + 1);
    sum_.parts.push_back(std::move(part));
  }
  for (Profile::Sample sample : more.samples) {
    std::tie(sample.stack, sample.part) = std::pair(stacks[sample.stack], sample.part + first_part);
    sum_.samples.push_back(sample);
  }
  for (const Profile::Wait& wait : more.waits)
    sum_.waits.push_back({stacks[wait.stack], wait.part + first_part, wait.seconds, wait.awaited});
  for (Profile::Loop loop : more.loops) {
    for (Index& location : loop.locations) location = to.locations[location];
    sum_.loops.push_back(std::move(loop));
  }
  for (const auto& [location, exponent] : more.powers) sum_.powers.push_back({to.locations[location], exponent});
  for (const Profile::Arc& arc : more.arcs)
    sum_.arcs.push_back(
        {.count = arc.count, .callee = to.functions[arc.callee], .caller = to.function(arc.caller.get())});
}

Profile Merger::merged() && {
  sum_.files = files_.values();
  sum_.stacks = stacks_.values();
  return std::move(sum_);
}

}  // namespace fprofdoctor::profile
