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

bool is_same_build(const Binary& first, const Binary& second) {
  if (!first.build_id.empty() && !second.build_id.empty()) return first.build_id == second.build_id;
  const Section* first_text = first.section(".text");
  const Section* second_text = second.section(".text");
  return first_text != nullptr && second_text != nullptr && first_text->range == second_text->range &&
         first_text->bytes == second_text->bytes;
}

std::size_t code_symbols(const Binary& binary) {
  return binary.has_symbol_table ? static_cast<std::size_t>(std::ranges::count_if(binary.symbols, &Symbol::in_code))
                                 : 0;
}

}  // namespace

std::optional<Binary> try_read_binary(const Path& file) {
  try {
    if (is_file(file) && kind_of_file(file, read_file(file, sniff_size)) == FileKind::executable)
      return read_binary(file);
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::unique_ptr<MappedLibrary> try_map_library(const Path& file) {
  std::optional<Binary> binary = try_read_binary(file);
  if (!binary) return nullptr;
  auto library = std::make_unique<MappedLibrary>(std::move(*binary));
  library->map = map_code(library->binary, {}, [&] { return read_unwind_ranges(library->binary); });
  return library;
}

Gmon read_profile(const Path& file, const Binary* executable) {
  refuse_if_larger(file, largest_profile, "a profile");
  return read_gmon(read_file(file), executable);
}

bool wrote_profile(const Binary& binary, const Path& profile) {
  try {
    return fit_profile(read_profile(profile, &binary), binary, find_instrumentation(binary)).usable();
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
  if (facts.setup().subject != Subject::build) return {};
  const auto& binary = facts.need<Binary>();
  const auto* fits = facts.find<Fits>();
  const std::optional<std::size_t> foreign = fits != nullptr ? fits->first(Fit::Kind::foreign) : std::nullopt;
  const Path profile = foreign ? facts.need<Profiles>().files[*foreign].path : Path();

  facts.announce("looking at the programs nearby");
  std::vector<Path> folders{folder_of(binary.path), folder_of(binary.path) / ".debug", "."};
  if (foreign) folders.push_back(folder_of(profile));
  // The folder may be /usr/bin.
  constexpr double patience_seconds = 1.5;
  const Stopwatch stopwatch;
  std::set<Path> seen{real_path(binary.path)};
  Neighbours found;
  for (const Path& folder : folders) {
    for (const std::string& name : names_in(folder)) {
      if (stopwatch.seconds() > patience_seconds) return found;
      const Path path = in_folder(folder, name);
      const std::optional<Binary> other = seen.insert(real_path(path)).second ? try_read_binary(path) : std::nullopt;
      if (!other) continue;
      if (!found.twin && is_same_build(binary, *other) && code_symbols(*other) > code_symbols(binary))
        found.twin = path;
      if (foreign && !found.writer && other->has_code_bytes() && wrote_profile(*other, profile)) {
        found.writer = path;
        found.writer_is_library = other->is_library;
      }
    }
  }
  return found;
}

}  // namespace fprofdoctor
