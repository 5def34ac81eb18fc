#include "host/kept_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "host/posix/child.hpp"

namespace fprofdoctor::host {

namespace {

/// Ends with the input, or once nobody can read any more of it.
[[noreturn]] void pump_input(int to_program, int to_file) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(signal, SIG_DFL);
  for (const int unused : {STDOUT_FILENO, STDERR_FILENO}) close(unused);
  std::array<char, 65536> bytes{};
  std::array<pollfd, 2> ends{{{STDIN_FILENO, POLLIN, 0}, {to_program, 0, 0}}};
  while ((poll(ends.data(), ends.size(), -1) >= 0 || errno == EINTR) && ends[1].revents == 0) {
    const ssize_t size = ends[0].revents == 0 ? -1 : read(STDIN_FILENO, bytes.data(), bytes.size());
    if (size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN)) break;
    for (const int target : {to_file, to_program}) write_all(target, bytes.data(), size);
  }
  _exit(0);
}

}  // namespace

KeptInput::KeptInput() : start_(isatty(STDIN_FILENO) != 0 ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR)) {
  write_scratch_file(saved_, "");
  std::array<int, 2> ends{};
  if (start_ >= 0 || isatty(STDIN_FILENO) != 0 || pipe(ends.data()) != 0) return;
  const int file = open(saved_.c_str(), O_WRONLY);
  const pid_t pump = fork();
  if (pump == 0) {
    close(ends[0]);
    pump_input(ends[1], file);
  }
  if (pump > 0) dup2(ends[0], STDIN_FILENO);
  for (const int unused : {ends[0], ends[1], file}) close(unused);
}

std::size_t KeptInput::read_some(std::string& bytes) {
  return static_cast<std::size_t>(std::max<ssize_t>(0, read(STDIN_FILENO, bytes.data(), bytes.size())));
}

void KeptInput::rewind() const {
  if (start_ >= 0) {
    lseek(STDIN_FILENO, start_, SEEK_SET);
    return;
  }
  const int file = open(saved_.c_str(), O_RDONLY);
  dup2(file, STDIN_FILENO);
  close(file);
}

}  // namespace fprofdoctor::host
