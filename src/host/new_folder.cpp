#include "host/new_folder.hpp"

#include <cerrno>
#include <fstream>

#include "base/errors.hpp"
#include "host/files.hpp"

namespace fprofdoctor::host {

namespace {

void require_written(const Path& file, std::error_code error) {
  if (error) throw InputError(fmt::format("cannot write {}: {}", file.string(), error.message()));
}

}  // namespace

NewFolder::NewFolder(const Path& parent, std::string_view stem) {
  std::error_code error;
  std::filesystem::create_directories(parent, error);
  require_written(parent, error);
  for (unsigned number = 1;; ++number) {
    path_ = real_path(parent) / fmt::format("{}-{}", stem, number);
    if (std::filesystem::create_directory(path_, error)) return;
    if (error != std::errc::file_exists) require_written(path_, error);
  }
}

void NewFolder::remove(const Path& name) const {
  // In a copied tree, the name or a folder above it may be a link that leads out.
  std::error_code error;
  if (!is_within((path_ / name).parent_path(), path_))
    require_written(path_ / name, std::make_error_code(std::errc::cross_device_link));
  std::filesystem::remove(path_ / name, error);
  require_written(path_ / name, error);
}

void NewFolder::write(const Path& name, std::string_view bytes) const {
  remove(name);
  errno = EIO;
  std::ofstream stream(path_ / name, std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  require_written(path_ / name, {stream ? 0 : errno, std::generic_category()});
}

void NewFolder::add_folder(const Path& name) const {
  std::error_code error;
  std::filesystem::create_directories(path_ / name, error);
  require_written(path_ / name, error);
}

void NewFolder::add_link(const Path& name, const Path& target) const {
  std::error_code error;
  std::filesystem::create_symlink(target, path_ / name, error);
  require_written(path_ / name, error);
}

void NewFolder::add_copy(const Path& name, const Path& original, const std::optional<std::string>& bytes) const {
  namespace fs = std::filesystem;
  const Path copy = path_ / name;
  std::error_code error;
  if (bytes) {
    write(name, *bytes);
  } else {
    fs::copy_file(original, copy, error);
    require_written(copy, error);
  }
  fs::permissions(copy, (fs::status(original, error).permissions() & fs::perms::all) | fs::perms::owner_write, error);
  fs::last_write_time(copy, fs::last_write_time(original, error), error);
}

void NewFolder::discard() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace fprofdoctor::host
