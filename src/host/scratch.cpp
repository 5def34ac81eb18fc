#include "host/scratch.hpp"

#include <random>

#include "host/files.hpp"
#include "host/platform.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

Path temporary_folder() {
  const Environment environment = Environment::current();
  for (const char* name : {"TMPDIR", "TMP", "TEMP"}) {
    if (!environment.get(name).empty()) return absolute_path(environment.get(name));
  }
  std::error_code error;
  return std::filesystem::temp_directory_path(error);
}

}  // namespace

ScratchFolder::ScratchFolder() {
  const Path parent = temporary_folder();
  std::random_device random;
  path_ = parent / fmt::format("fprofdoctor-{:08x}", random());
  std::error_code error;
  if (!make_private_folder(path_, error)) {
    throw InputError(fmt::format("cannot make a scratch folder in {}: {}. Set TMPDIR to a folder that you can write to",
                                 parent.string(), error.message()));
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code error;
  std::filesystem::remove_all(path_, error);
}

Path ScratchFolder::make_folder(std::string_view purpose) {
  Path folder = path_ / fmt::format("{}{}", purpose, ++folders_made_);
  if (std::error_code error; !make_private_folder(folder, error)) {
    throw InputError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  }
  return folder;
}

}  // namespace fprofdoctor
