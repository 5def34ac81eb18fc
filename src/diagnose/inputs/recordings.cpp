#include "diagnose/inputs/recordings.hpp"

#include "base/errors.hpp"
#include "base/limits.hpp"
#include "host/files.hpp"
#include "profile/merge.hpp"
#include "profile/pprof/pprof.hpp"

namespace fprofdoctor::diagnose {

std::shared_ptr<const profile::Profile> read_recordings(const std::vector<Path>& files) {
  profile::Merger merger;
  for (const Path& file : files) {
    host::refuse_if_larger(file, largest_recording, "a recording");
    try {
      merger.add(profile::read_pprof(host::read_file(file), file.string()));
    } catch (const std::invalid_argument& objection) {
      throw InputError(fmt::format("{} cannot be added to {}: {}", file.string(), files[0].string(), objection.what()));
    }
  }
  return std::make_shared<const profile::Profile>(std::move(merger).merged());
}

}  // namespace fprofdoctor::diagnose
