#include "host/posix/kernel_account.hpp"

#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

host::ProcessStatus after(double kernel_seconds, std::uint64_t faults = 0) {
  return {.system_seconds = kernel_seconds, .page_faults = faults};
}
auto near_to(double seconds) { return Catch::Matchers::WithinAbs(seconds, 1e-9); }

}  // namespace

TEST_CASE("the kernel's time goes to the next sample, unless the thread yields") {
  host::KernelAccount account;
  account.begin_at(after(50), 0);
  CHECK_THAT(account.book_sample(after(50.03), 0.08, false), near_to(0.03));
  CHECK_THAT(account.book_yield(after(50.05)), near_to(0.02));
  CHECK_THAT(account.book_sample(after(50.09), 0.08, false), near_to(0));
  CHECK_THAT(account.book_yield(after(50.09)), near_to(0.04));
}

TEST_CASE("a yield gets no time that other calls or page faults have had") {
  host::KernelAccount account;
  CHECK_THAT(account.book_yield(after(0.03, 10000)), near_to(0));
  CHECK_THAT(account.book_sample(after(0.03, 10000), 0.08, false), near_to(0.03));
  CHECK_THAT(account.book_sample(after(0.04, 10000), 0.08, true), near_to(0.08));
  CHECK_THAT(account.book_yield(after(0.11, 10000)), near_to(0));
  // Huge pages take long for few faults. Without further yields, they have their time again.
  double part = 0;
  for (int i = 1; i <= 5; ++i) part = account.book_sample(after(0.11 + 0.08 * i, 10000), 0.08, false);
  CHECK_THAT(part, near_to(0.08));
}

}  // namespace fprofdoctor::testing
