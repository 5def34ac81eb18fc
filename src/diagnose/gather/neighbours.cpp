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

}  // namespace

Neighbours gather_neighbours(const Investigation& facts) {
  if (facts.target().makes_program()) return {};
  const auto& image = facts.need<binary::Image>();
  const auto* fits = facts.find<gprof::Fits>();
  const std::optional<std::size_t> foreign = fits != nullptr ? fits->first(gprof::Fit::Kind::foreign) : std::nullopt;
  const Path profile = foreign ? facts.need<gprof::GmonFiles>().files[*foreign].path : Path();

  facts.announce("looking at the programs nearby");
  std::vector<Path> folders{host::folder_of(image.path), host::folder_of(image.path) / ".debug", "."};
  if (foreign) folders.push_back(host::folder_of(profile));
  // The folder may be /usr/bin.
  constexpr double patience_seconds = 1.5;
  const host::Stopwatch stopwatch;
  std::set<Path> seen{host::real_path(image.path)};
  Neighbours found;
  for (const Path& folder : folders) {
    for (const std::string& name : host::names_in(folder)) {
      if (stopwatch.seconds() > patience_seconds) return found;
      const Path path = host::in_folder(folder, name);
      const std::optional<binary::Image> other =
          seen.insert(host::real_path(path)).second ? binary::try_read_image(path) : std::nullopt;
      if (!other) continue;
      if (!found.twin && is_same_build(image, *other) && code_symbols(*other) > code_symbols(image)) found.twin = path;
      if (foreign && !found.writer && other->has_code_bytes() && gprof::wrote_profile(*other, profile)) {
        found.writer = path;
        found.writer_is_library = other->is_library;
      }
    }
  }
  return found;
}

}  // namespace fprofdoctor::diagnose
