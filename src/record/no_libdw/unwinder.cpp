#include "record/unwinder.hpp"

namespace fprofdoctor::record {

// A build without libdw knows only the innermost frame.
Unwinder::Unwinder(const AddressSpace& /*space*/) {}
void Unwinder::renew(const AddressSpace& /*space*/) {}

bool Unwinder::walk(const host::Tick& start, StackMemory& /*memory*/,
                    const std::function<bool(const CallStep&)>& visit) {
  visit({start.address});
  return false;
}

bool Unwinder::has_table_for(std::uint64_t /*address*/) { return true; }

}  // namespace fprofdoctor::record
