#include "diagnose/inputs/folder_search.hpp"

#include <deque>

#include "base/errors.hpp"
#include "base/limits.hpp"
#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/instrumentation.hpp"
#include "binary/read_image.hpp"
#include "binary/signature.hpp"
#include "diagnose/inputs/file_kind.hpp"
#include "diagnose/inputs/text_input.hpp"
#include "gprof/gmon/files.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "project/build_system.hpp"

namespace fprofdoctor::diagnose {

namespace {

constexpr std::size_t most_programs = 50;

struct FolderContents {
  std::vector<Path> programs;
  std::vector<Path> profiles;  ///< Those of the nearest folder that has any.
  bool has_sources = false;
  bool is_whole = true;
};

/// Build systems keep their own test programs in these.
bool is_private_folder(const std::string& name) {
  return (name.starts_with('.') && name != ".libs") ||
         is_one_of(name, {"CMakeFiles", "meson-private", "node_modules", "_deps"});
}

FolderContents walk(const Path& top) {
  FolderContents contents;
  std::size_t entries = 0;
  for (std::deque<Path> waiting{top}; !waiting.empty() && entries < most_entries_searched; waiting.pop_front()) {
    host::stop_if_interrupted();
    const Path folder = waiting.front();
    if (contents.profiles.empty()) contents.profiles = gprof::gmon_files_in(folder);
    for (const std::string& name : host::names_in(folder)) {
      // There may be one for each of many thousand ranks.
      if (name.starts_with("gmon.out.")) continue;
      const Path path = (folder / name).lexically_normal();
      contents.has_sources = contents.has_sources || source_language(name);
      if (std::error_code error; ++entries > most_entries_searched || std::filesystem::is_symlink(path, error))
        continue;
      if (host::is_folder(path) && !is_private_folder(name)) waiting.push_back(path);
      if (kind_of_file(path, host::try_read_file(path, binary::sniff_size).value_or("")) == FileKind::executable)
        contents.programs.push_back(path);
    }
  }
  contents.is_whole = entries < most_entries_searched;
  return contents;
}

std::string why_no_program(const Path& folder, const FolderContents& contents) {
  if (!contents.is_whole) {
    return fmt::format("the first {} files in {} hold no program, which is as far as the search goes. Name the program",
                       with_commas(most_entries_searched), folder.string());
  }
  return fmt::format("{} holds no program. Build it first, or name the files{}", folder.string(),
                     contents.has_sources ? ": given the sources and --run, the doctor builds and runs them" : "");
}

/// The one that wrote the profile; else one that was built for profiling; else the newest.
std::string choose_program(std::vector<Path> programs, Setup& setup) {
  std::ranges::stable_sort(programs, std::greater(), host::modified_time);
  programs.resize(std::min(programs.size(), most_programs));
  int best = -1;
  std::size_t candidates = 0;
  for (const Path& path : programs) {
    const std::optional<binary::Image> image = binary::try_read_image(path);
    if (!image || image->is_library || !image->has_code_bytes()) continue;
    ++candidates;
    const binary::Instrumentation found = binary::find_instrumentation(*image);
    const bool wrote = !setup.profiles.empty() && gprof::wrote_profile(*image, setup.profiles[0]);
    const int merit = (wrote ? 4 : 0) +
                      (found.compiled == binary::Known::yes || found.linked == binary::Known::yes ? 2 : 0) +
                      (image->has_symbol_table ? 1 : 0);
    if (merit > best) setup.executable = path;
    best = std::max(best, merit);
  }
  if (candidates < 2) return "";
  const char* reason = best >= 2 ? "the newest that was built with -pg" : "the newest";
  return fmt::format(": of {}, {}", counted(candidates, "program"),
                     best >= 4 ? "the one that fits the profile" : reason);
}

}  // namespace

Strings search_folder(const Path& folder, Setup& setup) {
  const FolderContents contents = walk(folder);
  Strings choices;
  if (setup.profiles.empty() && !contents.profiles.empty()) {
    setup.profiles = contents.profiles;
    const std::string others = setup.profiles.size() > 1 ? fmt::format(" and {} more", setup.profiles.size() - 1) : "";
    choices.push_back(fmt::format("chose {}{}", setup.profiles[0].lexically_normal().string(), others));
  }
  const std::vector<Path> build_files = setup.texts.empty() ? project::build_files_in(folder) : std::vector<Path>();
  for (const Path& file : build_files) setup.texts.push_back(read_text_input(file.lexically_normal()));
  if (!build_files.empty())
    choices.push_back("read the build from " + setup.texts[0].file +
                      (build_files.size() > 1 ? " and the files below it" : ""));
  if (setup.executable.empty()) {
    const std::string reason = choose_program(contents.programs, setup);
    if (setup.executable.empty() && !setup.texts.empty()) {
      // With no program to fit it to, a profile here may be a build system's own.
      if (setup.profiles == contents.profiles) setup.profiles.clear();
      return {"found no program", "read the build from " + setup.texts[0].file};
    }
    if (setup.executable.empty()) throw InputError(why_no_program(folder, contents));
    choices.insert(choices.begin(), fmt::format("chose {}{}", setup.executable.string(), reason));
  }
  return choices;
}

}  // namespace fprofdoctor::diagnose
