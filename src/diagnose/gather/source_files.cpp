#include <deque>

#include "binary/runtime_code.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "facts/questions.hpp"
#include "host/files.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// The line table says where each routine's text is, which for preprocessed sources is not the unit's own file. It
/// takes time to read, so a profile by routine goes by the units alone.
std::map<std::string, std::size_t> routines_by_file(const Investigation& facts) {
  const auto* lines = facts.setup().wants_lines ? facts.find<binary::LineTable>() : nullptr;
  std::map<const char*, std::size_t> by_unit;
  std::map<std::string, std::size_t> by_file;
  for (const binary::Routine& routine : facts.need<binary::CodeMap>().routines) {
    if (!routine.users || !routine.has_debug_info) continue;
    const binary::LineTable::Row* row = lines != nullptr ? lines->row_at(routine.range.start) : nullptr;
    ++(row != nullptr ? by_file[lines->files[row->file]] : by_unit[routine.unit.data()]);
  }
  for (const binary::Unit& unit : facts.need<binary::DebugInfo>().units) {
    if (by_unit.contains(unit.name.data()) && !unit.made_at_link() && !unit.name.empty())
      by_file[unit.path()] += by_unit[unit.name.data()];
  }
  std::erase_if(by_file, [](const auto& entry) {
    return entry.first.empty() || binary::is_system_file(entry.first) || base_name(entry.first).starts_with('<');
  });
  return by_file;
}

void look_nearby(std::vector<SourceFiles::File>& files, const binary::Image& image) {
  std::multimap<std::string, SourceFiles::File*> wanted;
  for (SourceFiles::File& file : files) {
    if (!file.found) wanted.emplace(base_name(file.recorded), &file);
  }
  std::deque<std::pair<Path, int>> waiting{{host::real_path(image.path).parent_path(), 3},
                                           {host::working_directory(), 3},
                                           {host::real_path(image.path).parent_path().parent_path() / "src", 3}};
  for (std::size_t seen = 0; !wanted.empty() && !waiting.empty() && seen < 5000; waiting.pop_front()) {
    const auto [folder, depth] = waiting.front();
    for (const std::string& name : host::names_in(folder)) {
      if (++seen < 5000 && depth > 0 && !name.starts_with('.') && host::is_folder(folder / name))
        waiting.emplace_back(folder / name, depth - 1);
      for (auto [entry, end] = wanted.equal_range(name); entry != end; ++entry)
        entry->second->elsewhere = folder / name;
      wanted.erase(name);
    }
  }
}

}  // namespace

SourceFiles gather_source_files(const Investigation& facts) {
  need_users_code(facts);
  SourceFiles sources;
  for (const auto& [recorded, routines] : routines_by_file(facts))
    sources.files.push_back({recorded, host::is_file(recorded), host::modified_time(recorded), routines});
  if (sources.files.empty()) not_applicable("the program records no source files of yours");
  look_nearby(sources.files, facts.need<binary::Image>());
  return sources;
}

}  // namespace fprofdoctor::diagnose
