#include "gather/inputs.hpp"

#include "formats/file_kind.hpp"
#include "gather/folder_search.hpp"
#include "gather/nearby.hpp"
#include "host/files.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

void take_executable(const Path& file, Setup& setup) {
  if (!setup.executable.empty() && !same_file(setup.executable, file)) {
    throw InputError(
        fmt::format("{} and {} are both programs. Name one at a time", setup.executable.string(), file.string()));
  }
  setup.executable = file;
}

void take_file(const Path& file, Setup& setup) {
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    throw InputError(fmt::format("{}: {}", file.string(), error ? error.message() : "no such file or folder"));
  }
  const std::string start = read_file(file, sniff_size);
  switch (kind_of_file(file, start)) {
    case FileKind::executable: take_executable(file, setup); break;
    case FileKind::profile: setup.profiles.push_back(file); break;
    case FileKind::source: setup.sources.push_back(file); break;
    case FileKind::object: setup.objects.push_back(file); break;
    case FileKind::unknown:
      throw InputError(fmt::format("{} is {}. Give a program, its gmon.out, or the folder that holds them",
                                   file.string(), start.empty() ? "empty" : "of no kind that fprofdoctor knows"));
  }
}

/// Those in the working directory, unless only those beside the program are its own.
std::vector<Path> default_profiles(const Path& executable) {
  std::vector<Path> here = profiles_in(".");
  std::vector<Path> beside = profiles_in(folder_of(executable));
  if (here.empty()) return beside;
  if (beside.empty() || same_file(here[0], beside[0])) return here;
  const std::optional<Binary> binary = try_read_binary(executable);
  return binary && !wrote_profile(*binary, here[0]) && wrote_profile(*binary, beside[0]) ? beside : here;
}

/// cmd.exe leaves patterns to the program: gmon.out.* arrives as it was typed.
Words with_patterns_expanded(const Words& inputs) {
  Words expanded;
  for (const std::string& input : inputs) {
    const std::string pattern = Path(input).filename().string();
    const std::size_t star = pattern.find('*');
    const std::size_t before = expanded.size();
    for (const std::string& name : star == std::string::npos || is_file(input) ? Words() : names_in(folder_of(input))) {
      const bool matches = name.size() + 1 >= pattern.size() && name.starts_with(pattern.substr(0, star)) &&
                           name.ends_with(pattern.substr(star + 1));
      if (matches) expanded.push_back(Path(input).replace_filename(name).string());
    }
    if (expanded.size() == before) expanded.push_back(input);
  }
  return expanded;
}

}  // namespace

Words take_inputs(const Words& inputs, Setup& setup) {
  if (inputs.empty()) return {};
  setup.subject = Subject::build;
  std::vector<Path> folders;
  for (const std::string& input : with_patterns_expanded(inputs)) {
    if (is_folder(input)) {
      folders.emplace_back(input);
    } else {
      take_file(input, setup);
    }
  }
  if (!setup.sources.empty()) {
    if (!setup.executable.empty() || !setup.profiles.empty() || !folders.empty())
      throw InputError("give either sources to build, or a finished program and its profiles");
    setup.subject = Subject::sample;
    return {};
  }
  Words choices;
  for (const Path& folder : folders) choices = choices + search_folder(folder, setup);
  if (setup.profiles.empty() && !setup.executable.empty()) setup.profiles = default_profiles(setup.executable);
  return choices;
}

}  // namespace fprofdoctor
