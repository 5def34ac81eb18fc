#include "host/posix/guards.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

namespace fprofdoctor::host {

namespace {

bool works_in_a_child(bool (*attempt)()) {
  const pid_t child = fork();
  if (child == 0) _exit(attempt() ? 0 : 1);
  int status = 1;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

}  // namespace

Guard available_guard() {
  static const Guard guard = [] {
    if (works_in_a_child([] { return enter_own_mounts({}, {}); })) return Guard::own_mounts;
    return works_in_a_child([] { return enter_landlock({}); }) ? Guard::landlock : Guard::none;
  }();
  return guard;
}

bool enter(const Enclosure& enclosure) {
  if (enclosure.guard() == Guard::own_mounts) return enter_own_mounts(enclosure.writable(), enclosure.layers());
  return enclosure.guard() == Guard::none || enter_landlock(enclosure.writable());
}

}  // namespace fprofdoctor::host
