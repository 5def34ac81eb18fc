#include "formats/archive.hpp"
#include "formats/binary_reader.hpp"
#include "formats/flags.hpp"
#include "gather/gatherers.hpp"
#include "gather/nearby.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

LinkInput input_of(const Image& image) {
  LinkInput input{.name = image.name(), .defined = image.exports, .has_code = true};
  for (const Import& import : image.imports) {
    if (!import.weak) input.undefined.push_back(import.name);
  }
  return input;
}

void add_file(const Path& file, std::vector<LinkInput>& inputs) {
  if (const std::optional<Image> library = try_read_image(file)) {
    inputs.push_back(input_of(*library));
    return;
  }
  const std::string bytes = read_file(file);
  if (bytes.starts_with("!<thin>"))
    throw InputError(
        fmt::format("{} is a thin archive, which holds only names. Give its object files instead", file.string()));
  for (const ArchiveMember& member : read_archive(bytes)) {
    std::optional<LinkInput> object = read_object(member.bytes);
    if (!object) continue;
    object->name = fmt::format("{}({})", file.filename().string(), member.name);
    object->in_archive = true;
    inputs.push_back(std::move(*object));
  }
  if (bytes.starts_with("!<arch>")) return;
  std::optional<LinkInput> object = read_object(bytes);
  if (!object)
    throw InputError(fmt::format("{} cannot be read as an object file by this build of fprofdoctor ({})", file.string(),
                                 binary_reader_name()));
  object->name = file.filename().string();
  object->is_object = true;
  inputs.push_back(std::move(*object));
}

/// Those that the link flags name, in the folders that they name.
std::vector<Path> libraries_in(const Words& flags) {
  Words folders;
  Words names;
  std::vector<Path> files;
  for (const Words& flag : group_flags(flags)) {
    const std::string word = join(flag, "");
    if (word.starts_with("-L")) folders.push_back(word.substr(2));
    if (word.starts_with("-l")) names.push_back(word.substr(2));
    if (!word.starts_with('-') && ends_with_any(word, {".a", ".so"}) && is_file(word)) files.emplace_back(word);
  }
  for (const std::string& name : names) {
    for (const std::string& folder : folders) {
      for (const Path& file : {Path(folder) / ("lib" + name + ".so"), Path(folder) / ("lib" + name + ".a")}) {
        if (is_file(file)) files.push_back(file);
      }
    }
  }
  return files;
}

}  // namespace

LinkInputs gather_link_inputs(const Investigation& facts) {
  const Setup& setup = facts.setup();
  LinkInputs found;
  if (!setup.sources.empty()) {
    const auto& build = facts.need<Build>();
    if (!build.link) not_applicable("the sources do not compile");
    for (const std::vector<Path>& files : {build.objects, libraries_in(setup.link_flags)}) {
      for (const Path& file : files) {
        try {
          add_file(file, found.inputs);
        } catch (const InputError&) {
          // A linker script, or an object for link-time optimisation.
          continue;
        }
      }
    }
  } else if (setup.objects.empty()) {
    not_applicable("no objects or libraries were given");
  } else if (const auto* image = facts.find<Image>()) {
    found.inputs.push_back(input_of(*image));
  }
  for (const Path& file : setup.objects) add_file(file, found.inputs);
  // The C library will supply these, whatever else has a similar name.
  for (LinkInput& input : found.inputs) {
    std::erase_if(input.undefined, [](const std::string& name) {
      return !contains_any(name, {"mcount", "fentry"}) && is_in_c_library(name);
    });
  }
  return found;
}

}  // namespace fprofdoctor
