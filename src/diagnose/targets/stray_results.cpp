#include "diagnose/targets/stray_results.hpp"

#include "base/errors.hpp"
#include "binary/image.hpp"
#include "host/files.hpp"
#include "host/new_folder.hpp"
#include "host/scratch.hpp"

namespace fprofdoctor::diagnose {

StrayResults::StrayResults(Path built_in) : built_in_(std::move(built_in)), before_(stamps()) {}

StrayResults::Stamps StrayResults::stamps() const {
  Stamps found;
  for (const Path& file : built_in_.empty() ? std::vector<Path>() : host::files_below(built_in_)) {
    // libtool links a program once more when it first runs.
    if (file.parent_path().filename() != ".libs" || !file.filename().string().starts_with("lt-"))
      found[file] = {host::modified_time(file), host::size_of(file)};
  }
  return found;
}

Strings StrayResults::rescue(const Investigation& facts) const {
  Stamps written = stamps();
  std::erase_if(
      written, [&](const auto& file) { return before_.contains(file.first) && before_.at(file.first) == file.second; });
  if (written.empty()) return {};
  Path common = written.begin()->first.parent_path();
  while (!host::lies_in(written.rbegin()->first, common)) common = common.parent_path();
  Strings names;
  for (const auto& [file, stamp] : written) names.push_back(file.lexically_relative(common).string());
  const std::string news =
      fmt::format("the program wrote {} where it was built, which is a temporary folder", listed(names));
  try {
    const host::NewFolder folder(".", facts.need<binary::Image>().path.stem().string() + "-results");
    for (const std::string& name : names) {
      folder.add_folder(Path(name).parent_path());
      folder.add_copy(name, common / name, std::nullopt);
    }
    return {fmt::format("{}; see {}", news, folder.path().filename().string())};
  } catch (const InputError& error) {
    host::keep_scratch_folder_of(built_in_);
    return {fmt::format("{}; see {}, since the doctor {}", news, common.string(), error.what())};
  }
}

}  // namespace fprofdoctor::diagnose
