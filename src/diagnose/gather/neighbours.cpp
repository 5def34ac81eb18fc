#include <set>

#include "binary/read_image.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "diagnose/target.hpp"
#include "gprof/gmon/files.hpp"
#include "host/files.hpp"
#include "host/stopwatch.hpp"

namespace fprofdoctor::diagnose {

namespace {

bool is_same_build(const binary::Image& first, const binary::Image& second) {
  if (!first.debug.build_id.empty() && !second.debug.build_id.empty())
    return first.debug.build_id == second.debug.build_id;
  const binary::Section* first_text = first.section(".text");
  const binary::Section* second_text = second.section(".text");
  return first_text != nullptr && second_text != nullptr && first_text->range == second_text->range &&
         first_text->bytes == second_text->bytes;
}

std::size_t code_symbols(const binary::Image& image) {
  return image.has_symbol_table
             ? static_cast<std::size_t>(std::ranges::count_if(image.symbols, &binary::Symbol::in_code))
             : 0;
}

std::vector<Path> files_near(const Path& program, const Path& profile) {
  std::vector<Path> folders{host::folder_of(program), host::folder_of(program) / ".debug", "."};
  if (!profile.empty()) folders.push_back(host::folder_of(profile));
  std::set<Path> seen{host::real_path(program)};
  std::vector<Path> files;
  for (const Path& folder : folders) {
    for (const std::string& name : host::names_in(folder)) {
      const Path path = host::in_folder(folder, name);
      if (seen.insert(host::real_path(path)).second) files.push_back(path);
    }
  }
  return files;
}

}  // namespace

Neighbours gather_neighbours(const Investigation& facts) {
  if (facts.target().makes_program()) return {};
  const auto& image = facts.need<binary::Image>();
  const auto* fits = facts.find<gprof::Fits>();
  const std::optional<std::size_t> foreign = fits != nullptr ? fits->first(gprof::Fit::Kind::foreign) : std::nullopt;
  const Path profile = foreign ? facts.need<gprof::GmonFiles>().files[*foreign].path : Path();

  facts.announce("looking at the programs nearby");
  Neighbours found;
  // The folder may be /usr/bin. A profile's writer is worth waiting for.
  constexpr double patience_seconds = 1.5;
  const host::Stopwatch stopwatch;
  for (const Path& path : files_near(image.path, profile)) {
    if (stopwatch.seconds() > patience_seconds && (!foreign || found.writer)) break;
    const std::optional<binary::Image> other = binary::try_read_image(path);
    if (!other) continue;
    if (!found.twin && is_same_build(image, *other) && code_symbols(*other) > code_symbols(image)) found.twin = path;
    if (foreign && !found.writer && other->has_code_bytes() && gprof::wrote_profile(*other, profile)) {
      found.writer = path;
      found.writer_is_library = other->is_library;
    }
  }
  return found;
}

}  // namespace fprofdoctor::diagnose
