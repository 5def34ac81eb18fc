#include <algorithm>

#include "binary/library_routines.hpp"
#include "binary/runtime_code.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "host/files.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// Compiled with -pg, these call the hook before it is ready, or from within it.
bool serves_profiling(std::string_view symbol) {
  if (binary::is_hook_machinery(symbol)) return true;
  symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of('_')));
  return is_one_of(symbol, {"monstartup", "moncontrol", "mcleanup", "profil", "profile_ctl", "Reset_Handler"});
}

/// /home/ann, of /home/ann/model/main.c
Strings top_folders_of(const binary::Unit& unit) {
  Strings top;
  for (const std::string_view name : split(comparable_path(unit.directory), '/')) {
    if (!name.empty() && top.size() < 2) top.emplace_back(name);
  }
  return top;
}

/// Where the code that has -pg was compiled, which is surely the user's.
class OwnSources {
 public:
  OwnSources(const binary::CodeMap& map, const std::vector<binary::Unit>& units) {
    std::set<const char*> hooked;
    for (const binary::Routine& routine : map.routines) {
      if (routine.hooked) hooked.insert(routine.unit.data());
    }
    for (const binary::Unit& unit : units) {
      if (!hooked.contains(unit.name.data()) || unit.made_at_link()) continue;
      tops_.insert(top_folders_of(unit));
      if (host::is_file(unit.path()))
        folders_.insert({unit.directory, Path(unit.path()).lexically_normal().parent_path()});
    }
  }

  [[nodiscard]] bool excludes(const binary::Unit& unit) const {
    if (tops_.empty() || unit.made_at_link() || host::is_file(unit.path())) return false;
    return !folders_.empty() || !tops_.contains(top_folders_of(unit));
  }

  /// Without -g, only the files' names are known. The user's would lie with, below or beside their other sources.
  [[nodiscard]] bool holds_none_of(const std::set<std::string_view>& names) const {
    std::set<Path> searched;
    for (const Path& folder : folders_) searched.insert({folder, folder.parent_path()});
    const auto holds_one = [&](const Path& folder) {
      return std::ranges::any_of(host::names_in(folder), [&](const std::string& name) { return names.contains(name); });
    };
    const auto is_or_has_holder = [&](const Path& folder) {
      return holds_one(folder) || std::ranges::any_of(host::names_in(folder), [&](const std::string& name) {
               return holds_one(folder / name);
             });
    };
    return !names.empty() && !folders_.empty() && std::ranges::none_of(searched, is_or_has_holder);
  }

 private:
  std::set<Strings> tops_;
  std::set<Path> folders_;  ///< Empty if the sources are not on this machine.
};

std::set<std::string_view> files_without_units(const binary::Image& image, const std::vector<binary::Unit>& units) {
  std::set<std::string_view> names = binary::listed_sources(image);
  for (const binary::Unit& unit : units) names.erase(base_name(unit.name));
  return names;
}

}  // namespace

BorrowedCode gather_borrowed_code(const Investigation& facts) {
  const auto& map = facts.need<binary::CodeMap>();
  const std::vector<binary::Unit>& units = facts.need<binary::DebugInfo>().units;
  const OwnSources own(map, units);
  std::set<const char*> borrowed_units;
  for (const binary::Unit& unit : units) {
    if (own.excludes(unit)) borrowed_units.insert(unit.name.data());
  }
  bool holds_known_library = false;
  for (const binary::Routine& routine : map.routines) {
    if (serves_profiling(routine.symbol) && !routine.unit.empty()) borrowed_units.insert(routine.unit.data());
    holds_known_library = holds_known_library || (!routine.hooked && !routine.has_debug_info && routine.users &&
                                                  binary::is_numerical_library_routine(routine.symbol));
  }
  const std::set<std::string_view> nameless = files_without_units(facts.need<binary::Image>(), units);
  // A distribution's archive lists no source files.
  const bool bare_code_is_borrowed = nameless.empty() ? holds_known_library : own.holds_none_of(nameless);

  BorrowedCode borrowed;
  for (std::size_t i = 0; i < map.routines.size(); ++i) {
    const binary::Routine& routine = map.routines[i];
    if (routine.hooked || !routine.users) continue;
    if (serves_profiling(routine.symbol) || borrowed_units.contains(routine.unit.data()) ||
        (!routine.has_debug_info && bare_code_is_borrowed))
      borrowed.routines.insert(i);
  }
  return borrowed;
}

}  // namespace fprofdoctor::diagnose
