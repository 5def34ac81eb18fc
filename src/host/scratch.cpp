#include "host/scratch.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "base/errors.hpp"
#include "base/shell.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::host {

namespace {

Path temporary_folder() {
  const Environment environment = Environment::current();
  for (const char* name : {"TMPDIR", "TMP", "TEMP"}) {
    if (!environment.get(name).empty()) return absolute_path(environment.get(name));
  }
  std::error_code error;
  return std::filesystem::temp_directory_path(error);
}

std::vector<Path>& kept_places() {
  static std::vector<Path> places;
  return places;
}

[[noreturn]] void refuse_scratch(std::string_view cause) {
  throw ScratchError(fmt::format("cannot work in the temporary folder {}: {}. Set {} to another folder",
                                 temporary_folder().string(), cause, host_shell == Shell::cmd ? "TMP" : "TMPDIR"));
}

}  // namespace

ScratchFolder::ScratchFolder() : path_(temporary_folder() / fmt::format("fprofdoctor-{:08x}", std::random_device()())) {
  if (std::error_code error; !make_private_folder(path_, error)) refuse_scratch(error.message());
}

ScratchFolder::~ScratchFolder() {
  namespace fs = std::filesystem;
  if (std::ranges::any_of(kept_places(), [&](const Path& place) { return is_within(place, path_); })) return;
  std::error_code error;
  fs::remove_all(path_, error);
  if (!error) return;
  // A layer, and some builds, leave folders that are closed to their owner.
  for (fs::recursive_directory_iterator entry(path_, error), end; !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; !entry->is_symlink(ignored) && entry->is_directory(ignored))
      fs::permissions(entry->path(), fs::perms::owner_all, fs::perm_options::add, ignored);
  }
  fs::remove_all(path_, error);
}

Path ScratchFolder::make_folder(std::string_view purpose) {
  return make_scratch_folder(path_ / fmt::format("{}{}", purpose, ++folders_made_));
}

void keep_scratch_folder_of(const Path& place) { kept_places().push_back(place); }

Path make_scratch_folder(Path folder) {
  if (std::error_code error; !make_private_folder(folder, error)) refuse_scratch(error.message());
  return folder;
}

void write_scratch_file(const Path& file, std::string_view bytes) {
  errno = EIO;
  std::ofstream stream(file, std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  if (!stream) refuse_scratch(std::generic_category().message(errno));
}

Path copy_to_scratch(const Path& file, const Path& folder, const Path& name) {
  const Path home = folder / fmt::format("{:08x}", std::random_device()());
  Path copy = home / (name.empty() ? file.filename() : name);
  std::error_code error;
  if (!make_private_folder(home, error) || !std::filesystem::copy_file(file, copy, error))
    refuse_scratch(error.message());
  return copy;
}

void require_room(const Path& folder, std::string_view messages) {
  // A tool that runs out of room deletes what it had written, so its own word counts too.
  for (const std::string_view cause : {"No space left on device", "Disk quota exceeded"}) {
    if (contains(messages, cause)) refuse_scratch(cause);
  }
  // Only writing shows a quota.
  write_scratch_file(folder / "room", std::string(std::size_t{256} << 10U, 'x'));
  std::error_code error;
  std::filesystem::remove(folder / "room", error);
}

void require_runnable(const Path& program) {
  if (!allows_programs(program.parent_path())) refuse_scratch("it is mounted noexec, so no program can start there");
}

}  // namespace fprofdoctor::host
