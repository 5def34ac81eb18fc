// Just enough of five instruction sets to see calls, jumps and the stubs that lead to shared libraries.
#pragma once

#include <functional>

#include "base/triple.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// With neither a target nor a slot, it goes through a register.
struct Branch {
  std::optional<Address> target;
  std::optional<Address> slot;  ///< The memory that holds the target.

  bool operator==(const Branch&) const = default;
};

inline bool can_read_code(const Image& image) { return image.machine != Machine::other && image.has_code_bytes(); }

/// The call whose return address is `end`. On x86 other instructions can look like a call through a register.
std::optional<Branch> call_ending_at(const Image& image, Address end);

/// The first return address in `ends` of a direct call to `target`.
std::optional<Address> find_call_to(const Image& image, const Range& ends, Address target);

/// Visits each call that has a target or a slot, with its return address, in order within a section.
void for_each_call(const Image& image, const std::function<void(Address end, const Branch& call)>& visit);

/// The slot through which the stub at `address` jumps, if there is a stub.
std::optional<Address> stub_slot(const Image& image, Address address);

/// Whether a direct jump in `range` goes to `target`.
bool jumps_to(const Image& image, const Range& range, Address target);

/// Visits each place where x86 code may load a code address as a value.
void for_each_code_reference(const Image& image, const std::function<void(Address place, Address target)>& visit);

/// Whether the x86-64 hook call that ends at `site` comes after a push of the link to a host routine's variables.
bool pushes_host_link_before(const Image& image, Address site);

}  // namespace fprofdoctor::binary
