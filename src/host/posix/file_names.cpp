#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "host/platform.hpp"

namespace fprofdoctor::host {

namespace {

std::error_code error_unless(bool succeeded) { return {succeeded ? 0 : errno, std::generic_category()}; }

}  // namespace

std::error_code create_new_file(const Path& file) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return error_unless(descriptor >= 0 && close(descriptor) == 0);
}

std::error_code rename_replacing(const Path& from, const Path& to) {
  return error_unless(std::rename(from.c_str(), to.c_str()) == 0);
}

std::error_code rename_if_free(const Path& from, const Path& to) {
  if (link(from.c_str(), to.c_str()) == 0) return error_unless(unlink(from.c_str()) == 0);
  if (errno == EEXIST) return error_unless(false);
  // FAT and some shared folders have no links. Holding the name keeps other doctors off it for all but an instant.
  const std::error_code error = create_new_file(to);
  return error ? error : rename_replacing(from, to);
}

std::shared_ptr<void> take_turn_in(const Path& folder, bool exclusive, const std::function<void()>& before_waiting) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  std::shared_ptr<void> turn(nullptr, [descriptor](void* /*nothing*/) {
    // A forked copy of the doctor may still have it open.
    flock(descriptor, LOCK_UN);
    close(descriptor);
  });
  for (bool told = false; flock(descriptor, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 && errno == EWOULDBLOCK;) {
    if (!std::exchange(told, true)) before_waiting();
    usleep(100000);
    stop_if_interrupted();
  }
  return turn;
}

}  // namespace fprofdoctor::host
