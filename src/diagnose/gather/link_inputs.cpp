#include "base/errors.hpp"
#include "binary/archive.hpp"
#include "binary/read_image.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "toolchain/flags.hpp"

namespace fprofdoctor::diagnose {

namespace {

binary::LinkInput input_of(const binary::Image& image) {
  binary::LinkInput input{.name = image.name(), .defined = image.exports, .has_code = true};
  for (const binary::Import& import : image.imports) {
    if (!import.weak) input.undefined.push_back(import.name);
  }
  return input;
}

void add_file(const Path& file, std::vector<binary::LinkInput>& inputs) {
  if (const std::optional<binary::Image> library = binary::try_read_image(file)) {
    inputs.push_back(input_of(*library));
    return;
  }
  const std::string bytes = host::read_file(file);
  if (bytes.starts_with("!<thin>"))
    throw InputError(
        fmt::format("{} is a thin archive, which holds only names. Give its object files instead", file.string()));
  for (const binary::ArchiveMember& member : binary::read_archive(bytes)) {
    std::optional<binary::LinkInput> object = binary::read_object(member.bytes);
    if (!object) continue;
    object->name = fmt::format("{}({})", file.filename().string(), member.name);
    object->in_archive = true;
    inputs.push_back(std::move(*object));
  }
  if (bytes.starts_with("!<arch>")) return;
  std::optional<binary::LinkInput> object = binary::read_object(bytes);
  if (!object)
    throw InputError(fmt::format("{} cannot be read as an object file by this build of fprofdoctor ({})", file.string(),
                                 binary::image_reader_name()));
  object->name = file.filename().string();
  object->is_object = true;
  inputs.push_back(std::move(*object));
}

/// Those that the link flags name, in the folders that they name.
std::vector<Path> libraries_in(const Strings& flags) {
  Strings folders;
  Strings names;
  std::vector<Path> files;
  for (const Strings& flag : toolchain::group_flags(flags)) {
    const std::string word = join(flag, "");
    if (word.starts_with("-L")) folders.push_back(word.substr(2));
    if (word.starts_with("-l")) names.push_back(word.substr(2));
    if (!word.starts_with('-') && ends_with_any(word, {".a", ".so"}) && host::is_file(word)) files.emplace_back(word);
  }
  for (const std::string& name : names) {
    for (const std::string& folder : folders) {
      for (const Path& file : {Path(folder) / ("lib" + name + ".so"), Path(folder) / ("lib" + name + ".a")}) {
        if (host::is_file(file)) files.push_back(file);
      }
    }
  }
  return files;
}

}  // namespace

binary::LinkInputs gather_link_inputs(const Investigation& facts) {
  const Setup& setup = facts.setup();
  binary::LinkInputs found;
  if (!setup.sources.empty()) {
    const auto& build = facts.need<toolchain::Build>();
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
  } else if (const auto* image = facts.find<binary::Image>()) {
    found.inputs.push_back(input_of(*image));
  }
  for (const Path& file : setup.objects) add_file(file, found.inputs);
  // The C library will supply these, whatever else has a similar name.
  for (binary::LinkInput& input : found.inputs) {
    std::erase_if(input.undefined, [](const std::string& name) {
      return !contains_any(name, {"mcount", "fentry"}) && host::is_in_c_library(name);
    });
  }
  return found;
}

}  // namespace fprofdoctor::diagnose
