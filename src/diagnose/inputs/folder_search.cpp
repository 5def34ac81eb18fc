#include "diagnose/inputs/folder_search.hpp"

#include <deque>
#include <tuple>

#include "base/errors.hpp"
#include "base/file_times.hpp"
#include "base/limits.hpp"
#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/instrumentation.hpp"
#include "binary/read_image.hpp"
#include "binary/signature.hpp"
#include "diagnose/inputs/file_kind.hpp"
#include "diagnose/inputs/text_input.hpp"
#include "diagnose/inputs/wrappers.hpp"
#include "gprof/gmon/files.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "project/build_system.hpp"
#include "project/drive/attempt.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// Older ones are read only while none of these will do.
constexpr std::size_t newest_programs = 50;
constexpr std::size_t most_profile_folders = 10;

struct FolderContents {
  std::vector<Path> programs;
  std::vector<std::vector<Path>> profiles;  ///< Of each folder that has any, nearest first.
  bool has_sources = false;
  bool is_whole = true;
};

FolderContents walk(const Path& top) {
  FolderContents contents;
  std::size_t entries = 0;
  for (std::deque<Path> waiting{top}; !waiting.empty() && entries < most_entries_searched; waiting.pop_front()) {
    host::stop_if_interrupted();
    const Path folder = waiting.front();
    std::vector<Path> profiles =
        contents.profiles.size() < most_profile_folders ? gprof::gmon_files_in(folder) : std::vector<Path>();
    if (!profiles.empty()) contents.profiles.push_back(std::move(profiles));
    for (const std::string& name : host::names_in(folder)) {
      // There may be one for each of many thousand ranks.
      if (name.starts_with("gmon.out.")) continue;
      const Path path = (folder / name).lexically_normal();
      contents.has_sources = contents.has_sources || source_language(name);
      if (std::error_code error; ++entries > most_entries_searched || std::filesystem::is_symlink(path, error))
        continue;
      if (host::is_folder(path) && !project::is_private_folder(name)) waiting.push_back(path);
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

struct Pairing {
  Path program;
  const std::vector<Path>* profiles = nullptr;  ///< Only if they fit.
  bool is_older_than_profile = false;
  bool has_pg = false;
  bool has_symbols = false;

  [[nodiscard]] auto merit() const {
    return std::tuple(!program.empty(), profiles != nullptr, is_older_than_profile,
                      profiles != nullptr ? host::modified_time(profiles->front()) : 0, has_pg, has_symbols);
  }
};

/// The one that wrote the newest profile; else one that was built for profiling; else the newest.
Pairing choose_pair(std::vector<Path> programs, const std::vector<std::vector<Path>>& profiles,
                    std::size_t& candidates) {
  std::ranges::stable_sort(programs, std::greater(), host::modified_time);
  Pairing best;
  for (const Path& path : programs) {
    if (candidates >= newest_programs && (profiles.empty() ? best.has_pg : best.is_older_than_profile)) break;
    const std::optional<binary::Image> image = binary::try_read_image(path);
    // A separate debug file has no code.
    if (!image || image->is_library || (image->format == binary::Format::elf && !image->has_code_bytes()) ||
        contains(path.string(), ".dSYM/"))
      continue;
    ++candidates;
    const binary::Instrumentation found = binary::find_instrumentation(*image);
    Pairing pair{.program = path,
                 .has_pg = found.compiled == binary::Known::yes || found.linked == binary::Known::yes,
                 .has_symbols = image->has_symbol_table};
    if (pair.merit() > best.merit()) best = pair;
    for (const std::vector<Path>& group : profiles) {
      if (!gprof::wrote_profile(*image, group[0])) continue;
      pair.profiles = &group;
      pair.is_older_than_profile = !is_newer(host::modified_time(path), host::modified_time(group[0]));
      if (pair.merit() > best.merit()) best = pair;
    }
  }
  return best;
}

std::string reason_for(const Pairing& pair, std::size_t candidates) {
  if (candidates < 2) return "";
  const char* reason = pair.has_pg ? "the newest that was built with -pg" : "the newest";
  return fmt::format(": of {}, {}", counted(candidates, "program"),
                     pair.profiles != nullptr ? "the one that fits the profile" : reason);
}

/// The tests of a configuring step leave a gmon.out, if they get -pg.
bool is_of_a_configuring_step(const std::vector<Path>& profiles) {
  const Path folder = host::folder_of(profiles[0]);
  return std::ranges::any_of(Choices{"CMakeCache.txt", "config.status", "build.ninja"},
                             [&](std::string_view name) { return host::is_file(folder / name); });
}

Strings read_build_files(const Path& folder, Setup& setup) {
  Strings choices;
  const std::vector<Path> files = project::build_files_in(folder);
  for (const Path& file : files) {
    try {
      setup.texts.push_back(read_text_input(file.lexically_normal()));
    } catch (const InputError& error) {
      choices.push_back(fmt::format("passed over a build file: {}", error.what()));
    }
  }
  if (!setup.texts.empty())
    choices.push_back("read the build from " + setup.texts[0].file +
                      (setup.texts.size() > 1 ? " and the files below it" : ""));
  return choices;
}

}  // namespace

Strings search_folder(const Path& folder, Setup& setup) {
  FolderContents contents = walk(folder);
  const bool wants_profiles = setup.profiles.empty();
  const bool wants_program = setup.executable.empty();
  if (!wants_profiles) contents.profiles = {setup.profiles};
  std::size_t candidates = 0;
  const Pairing pair =
      choose_pair(wants_program ? contents.programs : std::vector{setup.executable}, contents.profiles, candidates);
  Strings choices;
  if (wants_program) {
    setup.executable = pair.program;
    choices.push_back(pair.program.empty()
                          ? "found no program"
                          : fmt::format("chose {}{}", pair.program.string(), reason_for(pair, candidates)));
  }
  if (const std::optional<Path> wrapper =
          setup.run && setup.launcher.empty() ? libtool_wrapper_of(setup.executable) : std::nullopt)
    choices.push_back(fmt::format("runs it through {}, which finds its libraries", wrapper->string()));
  if (pair.profiles == nullptr && (setup.executable.empty() || !pair.has_pg))
    std::erase_if(contents.profiles, is_of_a_configuring_step);
  if (wants_profiles && !contents.profiles.empty()) {
    setup.profiles = pair.profiles != nullptr ? *pair.profiles : contents.profiles[0];
    const std::string others = setup.profiles.size() > 1 ? fmt::format(" and {} more", setup.profiles.size() - 1) : "";
    choices.push_back(fmt::format("chose {}{}", setup.profiles[0].lexically_normal().string(), others));
  }
  const Strings read = setup.texts.empty() ? read_build_files(folder, setup) : Strings();
  if (setup.executable.empty() && setup.texts.empty() && setup.profiles.empty())
    throw InputError(join(Strings{why_no_program(folder, contents)} + read, "; "));
  if (setup.project.ways.empty()) setup.project.ways = project::projects_in(folder);
  return choices + read;
}

}  // namespace fprofdoctor::diagnose
