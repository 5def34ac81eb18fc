#include "base/limits.hpp"
#include "base/errors.hpp"
#include "diagnose/inputs/inputs.hpp"
#include "host/environment.hpp"
#include "host/process.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

// No command line can hold so many, which is why this is no scenario.
TEST_CASE("too many files are refused before any is opened") {
  Setup setup;
  std::string message;
  try {
    take_inputs(Strings(most_input_files + 1, "absent"), setup);
  } catch (const InputError& error) {
    message = error.what();
  }
  CHECK(contains(message, "200,001 files, and the limit is 200,000"));
}

#ifndef _WIN32
TEST_CASE("a tool starts under its cap on memory, even if the doctor is above that cap") {
  const std::string ballast(std::size_t{64} << 20U, 'x');
  Command command{{"sh", "-c", "ulimit -v"}, {}, Environment::current()};
  command.memory_cap = ballast.size() / 2;
  CHECK(execute(command).output == "32768\n");
}
#endif

}  // namespace fprofdoctor::testing
