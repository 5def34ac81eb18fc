#include "model/limits.hpp"

#include "gather/inputs.hpp"
#include "support.hpp"
#include "support/errors.hpp"

namespace fprofdoctor::testing {

// No command line can hold so many, which is why this is no scenario.
TEST_CASE("too many files are refused before any is opened") {
  Setup setup;
  std::string message;
  try {
    take_inputs(Words(most_input_files + 1, "absent"), setup);
  } catch (const InputError& error) {
    message = error.what();
  }
  CHECK(contains(message, "200,001 files, and the limit is 200,000"));
}

}  // namespace fprofdoctor::testing
