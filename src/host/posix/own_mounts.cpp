// A mount namespace in which only the doctor's folders and the layers can be written.
#include "host/files.hpp"
#include "host/posix/guards.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <mntent.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>

namespace fprofdoctor::host {

namespace {

/// Each mount point, with the flags that a namespace may not drop.
std::map<Path, unsigned long> mount_points() {
  const std::map<const char*, unsigned long> kept{{"nosuid", MS_NOSUID}, {"nodev", MS_NODEV}, {"noexec", MS_NOEXEC}};
  std::map<Path, unsigned long> points;
  FILE* table = setmntent("/proc/self/mounts", "r");
  if (table == nullptr) return points;
  while (const mntent* entry = getmntent(table)) {
    unsigned long& flags = points[entry->mnt_dir] = 0;
    for (const auto& [name, flag] : kept) flags |= hasmntopt(entry, name) != nullptr ? flag : 0;
  }
  endmntent(table);
  return points;
}

bool write_setting(const char* file, const std::string& text) {
  std::ofstream stream(file);
  return static_cast<bool>(stream << text << std::flush);
}

/// The user keeps their own ids, and loses every new right at exec.
bool leave_shared_mounts() {
  if (unshare(CLONE_NEWNS) == 0) return true;
  const std::string user = fmt::format("{0} {0} 1", geteuid());
  const std::string group = fmt::format("{0} {0} 1", getegid());
  return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_setting("/proc/self/setgroups", "deny") &&
         write_setting("/proc/self/uid_map", user) && write_setting("/proc/self/gid_map", group);
}

/// A name that needs no escaping among a mount's options, and that still leads there once the folder is covered.
std::string lasting_name(const Path& folder) {
  return fmt::format("/proc/self/fd/{}", open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
}

bool is_own_folder(const Path& folder) {
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && status.st_uid == geteuid();
}

}  // namespace

bool enter_own_mounts(const std::vector<Path>& writable, const std::vector<Layer>& layers) {
  if (!leave_shared_mounts() || mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0) return false;
  std::map<Path, unsigned long> to_lock = mount_points();
  if (to_lock.empty()) return false;
  std::map<Path, std::string> options;
  for (const Layer& layer : layers) {
    options[layer.covered] = fmt::format("userxattr,lowerdir={},upperdir={},workdir={}", lasting_name(layer.covered),
                                         lasting_name(layer.changes()), lasting_name(layer.home / "work"));
  }
  std::map<Path, std::string> sources;
  for (const Path& folder : writable) sources[folder] = lasting_name(folder);

  // Not every file system can bear a layer. Its folder is then read-only.
  for (const auto& [folder, text] : options) {
    if (mount("overlay", folder.c_str(), "overlay", 0, text.c_str()) == 0) to_lock.erase(folder);
  }
  for (const auto& [folder, source] : sources) {
    if (mount(source.c_str(), folder.c_str(), nullptr, MS_BIND, nullptr) != 0) return false;
    to_lock.erase(folder);
  }
  to_lock.erase("/proc");
  return std::ranges::all_of(to_lock, [](const auto& point) {
    // What cannot be reached, or lies under another mount, cannot be written either.
    return mount(nullptr, point.first.c_str(), nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | point.second, nullptr) ==
               0 ||
           (point.first != "/" && (errno == EACCES || errno == ENOENT || errno == EINVAL || errno == ESTALE));
  });
}

std::vector<Path> folders_to_cover(const std::vector<Path>& places) {
  const std::map<Path, unsigned long> mounts = mount_points();
  // A layer would hide the mounts below it.
  const auto can_be_covered = [&](const Path& folder) {
    return folder.has_relative_path() && std::ranges::none_of(mounts, [&](const auto& point) {
             return point.first != folder && lies_in(point.first, folder);
           });
  };
  std::vector<Path> found;
  for (const Path& place : places) {
    if (!place.is_absolute() || !may_change(place)) continue;
    Path folder = nearest_folder(place);
    // A layer cannot copy a folder that belongs to someone else.
    while (is_own_folder(folder.parent_path()) && can_be_covered(folder.parent_path())) folder = folder.parent_path();
    if (can_be_covered(folder)) found.push_back(folder);
  }
  std::ranges::sort(found);
  std::vector<Path> outermost;
  for (const Path& folder : found) {
    if (outermost.empty() || !lies_in(folder, outermost.back())) outermost.push_back(folder);
  }
  return outermost;
}

}  // namespace fprofdoctor::host

#else

namespace fprofdoctor::host {

bool enter_own_mounts(const std::vector<Path>& /*writable*/, const std::vector<Layer>& /*layers*/) { return false; }
std::vector<Path> folders_to_cover(const std::vector<Path>& /*places*/) { return {}; }

}  // namespace fprofdoctor::host

#endif
