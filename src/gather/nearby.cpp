#include "gather/nearby.hpp"

#include <set>

#include "analysis/code_map.hpp"
#include "analysis/fit.hpp"
#include "analysis/instrumentation.hpp"
#include "formats/binary_reader.hpp"
#include "formats/dwarf.hpp"
#include "formats/file_kind.hpp"
#include "formats/gmon_reader.hpp"
#include "gather/gatherers.hpp"
#include "host/files.hpp"
#include "host/stopwatch.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

Path in_folder(const Path& folder, const std::string& name) { return folder == "." ? Path(name) : folder / name; }

bool is_same_build(const Image& first, const Image& second) {
  if (!first.debug.build_id.empty() && !second.debug.build_id.empty())
    return first.debug.build_id == second.debug.build_id;
  const Section* first_text = first.section(".text");
  const Section* second_text = second.section(".text");
  return first_text != nullptr && second_text != nullptr && first_text->range == second_text->range &&
         first_text->bytes == second_text->bytes;
}

std::size_t code_symbols(const Image& image) {
  return image.has_symbol_table ? static_cast<std::size_t>(std::ranges::count_if(image.symbols, &Symbol::in_code)) : 0;
}

}  // namespace

Gmon read_profile(const Path& file, const Image* executable) {
  refuse_if_larger(file, largest_profile, "a profile");
  return read_gmon(read_file(file), executable);
}

bool wrote_profile(const Image& image, const Path& profile) {
  try {
    return fit_profile(read_profile(profile, &image), image, find_instrumentation(image)).usable();
  } catch (const InputError&) {
    return false;
  }
}

std::vector<Path> profiles_in(const Path& folder) {
  const Path single = in_folder(folder, "gmon.out");
  std::vector<Path> numbered;
  double newest = 0;
  for (const std::string& name : names_in(folder)) {
    if (!name.starts_with("gmon.out.") || !is_digits(name.substr(9)) || !is_file(folder / name)) continue;
    numbered.push_back(in_folder(folder, name));
    newest = std::max(newest, modified_time(numbered.back()));
  }
  if (is_file(single) && (numbered.empty() || modified_time(single) > newest)) return {single};
  return numbered;
}

Neighbours gather_neighbours(const Investigation& facts) {
  if (facts.target().can_be_built()) return {};
  const auto& image = facts.need<Image>();
  const auto* fits = facts.find<Fits>();
  const std::optional<std::size_t> foreign = fits != nullptr ? fits->first(Fit::Kind::foreign) : std::nullopt;
  const Path profile = foreign ? facts.need<Profiles>().files[*foreign].path : Path();

  facts.announce("looking at the programs nearby");
  std::vector<Path> folders{folder_of(image.path), folder_of(image.path) / ".debug", "."};
  if (foreign) folders.push_back(folder_of(profile));
  // The folder may be /usr/bin.
  constexpr double patience_seconds = 1.5;
  const Stopwatch stopwatch;
  std::set<Path> seen{real_path(image.path)};
  Neighbours found;
  for (const Path& folder : folders) {
    for (const std::string& name : names_in(folder)) {
      if (stopwatch.seconds() > patience_seconds) return found;
      const Path path = in_folder(folder, name);
      const std::optional<Image> other = seen.insert(real_path(path)).second ? try_read_image(path) : std::nullopt;
      if (!other) continue;
      if (!found.twin && is_same_build(image, *other) && code_symbols(*other) > code_symbols(image)) found.twin = path;
      if (foreign && !found.writer && other->has_code_bytes() && wrote_profile(*other, profile)) {
        found.writer = path;
        found.writer_is_library = other->is_library;
      }
    }
  }
  return found;
}

}  // namespace fprofdoctor
