// The headers of the oldest C library that the doctor is built with know nothing of Landlock, so its numbers are here.
#include "host/files.hpp"
#include "host/posix/guards.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>

namespace fprofdoctor::host {

namespace {

constexpr long create_ruleset_call = 444;
constexpr long add_rule_call = 445;
constexpr long restrict_self_call = 446;

constexpr std::uint64_t right_to_write = 1U << 1U;
/// To remove and to make each kind of entry.
constexpr std::uint64_t rights_in_folders = 0x1ff0;
constexpr std::uint64_t right_to_move = 1U << 13U;
constexpr std::uint64_t right_to_truncate = 1U << 14U;

struct [[gnu::packed]] RightsBeneath {
  std::uint64_t rights;
  std::int32_t place;
};

bool allow(long ruleset, const Path& place, std::uint64_t rights) {
  const RightsBeneath rule{rights, open(place.c_str(), O_PATH | O_CLOEXEC)};
  const bool added = syscall(add_rule_call, ruleset, 1, &rule, 0) == 0;
  close(rule.place);
  return added;
}

}  // namespace

bool enter_landlock(const std::vector<Path>& writable) {
  const long version = syscall(create_ruleset_call, nullptr, 0, 1);
  const std::uint64_t on_files = right_to_write | (version >= 3 ? right_to_truncate : 0);
  const std::uint64_t all = on_files | rights_in_folders | (version >= 2 ? right_to_move : 0);
  const long ruleset = version < 1 ? -1 : syscall(create_ruleset_call, &all, sizeof all, 0);
  if (ruleset < 0) return false;
  for (const char* folder : {"/proc", "/dev/pts", "/dev/dri", "/dev/infiniband"}) allow(ruleset, folder, on_files);
  for (const std::string& name : names_in("/dev")) {
    if (std::error_code ignored; std::filesystem::is_character_file("/dev/" + name, ignored))
      allow(ruleset, "/dev/" + name, on_files);
  }
  return std::ranges::all_of(writable, [&](const Path& folder) { return allow(ruleset, folder, all); }) &&
         prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(restrict_self_call, ruleset, 0) == 0;
}

}  // namespace fprofdoctor::host

#else

bool fprofdoctor::host::enter_landlock(const std::vector<Path>& /*writable*/) { return false; }

#endif
