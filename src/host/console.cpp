#include "host/console.hpp"

#include <cerrno>
#include <cstring>

#include "host/platform.hpp"
#include "support/errors.hpp"
#include "support/printable.hpp"

namespace fprofdoctor {

namespace {

std::size_t step_width = 0;

bool put(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

}  // namespace

bool wants_colour() {
  const Environment environment = Environment::current();
  return is_terminal(stdout) && environment.get("NO_COLOR").empty() && environment.get("TERM") != "dumb";
}

void print_output(std::string_view text) {
  clear_step();
  if (!put(stdout, text)) throw InputError(fmt::format("cannot write the output: {}", std::strerror(errno)));
}

void print_error(std::string_view text) {
  clear_step();
  put(stderr, text);
}

void show_step(std::string_view step) {
  if (!is_terminal(stderr)) return;
  clear_step();
  const std::string line = (ascii_only(printable(step)) + "...").substr(0, terminal_width() - 1);
  put(stderr, line);
  step_width = line.size();
}

void clear_step() {
  if (step_width > 0) put(stderr, "\r" + std::string(step_width, ' ') + "\r");
  step_width = 0;
}

}  // namespace fprofdoctor
