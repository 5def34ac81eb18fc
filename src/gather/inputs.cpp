#include "gather/inputs.hpp"

#include <utility>

#include "formats/binary_reader.hpp"
#include "formats/build_files.hpp"
#include "formats/file_kind.hpp"
#include "formats/pasted_text.hpp"
#include "gather/folder_search.hpp"
#include "gather/nearby.hpp"
#include "gather/wrappers.hpp"
#include "host/console.hpp"
#include "host/files.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

void take_executable(const Path& file, Setup& setup) {
  const auto is_library = [](const Path& path) { return read_binary(path).is_library; };
  if (!setup.executable.empty() && !same_file(setup.executable, file)) {
    // A library beside a program, or beside another library, is there to be linked with.
    if (is_library(file)) {
      setup.objects.push_back(file);
      return;
    }
    if (is_library(setup.executable)) setup.objects.push_back(std::exchange(setup.executable, file));
  }
  if (!setup.executable.empty() && !same_file(setup.executable, file)) {
    throw InputError(
        fmt::format("{} and {} are both programs. Name one at a time", setup.executable.string(), file.string()));
  }
  setup.executable = file;
}

TextInput text_input(const std::string& file, const std::string& bytes) {
  const std::string name = file.empty() ? "standard input" : file;
  if (bytes.size() > largest_text)
    throw InputError(fmt::format("{} is larger than {} MiB, the limit for text", name, largest_text >> 20U));
  if (!bytes.empty() && !looks_like_text(bytes.substr(0, sniff_size)))
    throw InputError(name + " is not text. Name a program or a profile as a file");
  return {file, std::make_shared<const std::string>(decoded_text(bytes))};
}

void take_text(const Path& file, Setup& setup) {
  TextInput input = text_input(file.string(), read_file(file, largest_text + 1));
  const std::string& text = *input.text;
  const bool only_starts = text.starts_with("#!") &&
                           (contains(text, "wrapper script for") || read_script(text, ScriptKind::sh, no_file).empty());
  const std::optional<Path> program = only_starts ? program_behind(file, text) : std::nullopt;
  if (!program) {
    setup.texts.push_back(std::move(input));
    return;
  }
  setup.launcher = file;
  take_executable(*program, setup);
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
    case FileKind::text: take_text(file, setup); break;
    case FileKind::unknown:
      throw InputError(
          fmt::format("{} is {}. Give a program, its gmon.out, their folder, sources, a build file or a log",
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
    if (input == "-") {
      setup.texts.push_back(text_input("", read_standard_input(largest_text + 1)));
    } else if (is_folder(input)) {
      folders.emplace_back(input);
    } else {
      take_file(input, setup);
    }
  }
  if (!(setup.sources.empty() && setup.objects.empty()) && !setup.executable.empty() &&
      read_binary(setup.executable).is_library) {
    setup.objects.push_back(std::exchange(setup.executable, {}));
  }
  if (!setup.sources.empty()) {
    if (!setup.executable.empty() || !setup.profiles.empty() || !folders.empty())
      throw InputError("give either sources to build, or a finished program and its profiles");
    setup.subject = Subject::sample;
    return {};
  }
  Words choices;
  for (const Path& folder : folders) choices = choices + search_folder(folder, setup);
  if (setup.executable.empty() && setup.profiles.empty() && setup.objects.empty()) setup.subject = Subject::text;
  if (setup.profiles.empty() && !setup.executable.empty()) setup.profiles = default_profiles(setup.executable);
  return choices;
}

}  // namespace fprofdoctor
