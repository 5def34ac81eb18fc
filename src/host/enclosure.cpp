#include "host/enclosure.hpp"

#include "host/environment.hpp"
#include "host/files.hpp"

namespace fprofdoctor::host {

Enclosure::Enclosure(Guard guard, const Path& own, std::vector<Path> expected)
    : guard_(guard), writable_{real_path(own), make_scratch_folder(real_path(scratch_.path()) / "tmp")} {
  if (guard != Guard::own_mounts) return;
  expected.insert(expected.end(), {Environment::current().get("HOME"), "/tmp", "/var/tmp", "/dev/shm"});
  for (const Path& covered : folders_to_cover(expected)) {
    const Layer layer{covered, make_scratch_folder(real_path(scratch_.path()) / std::to_string(layers_.size()))};
    make_scratch_folder(layer.changes());
    make_scratch_folder(layer.home / "work");
    layers_.push_back(layer);
  }
}

std::vector<AbsorbedFile> Enclosure::absorbed() const {
  std::vector<AbsorbedFile> files;
  for (const Layer& layer : layers_) {
    for (const Path& file : files_below(layer.changes()))
      files.push_back({layer.covered / file.lexically_relative(layer.changes()), file});
  }
  return files;
}

}  // namespace fprofdoctor::host
