#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/address.hpp"

namespace fprofdoctor::inline base {

/// Searches rising addresses in about constant time. A plain binary search of a large program misses the cache at
/// nearly every step, and there is one for each end of each recorded call.
class AddressIndex {
 public:
  AddressIndex() = default;
  explicit AddressIndex(std::vector<Address> sorted) : addresses_(std::move(sorted)) {
    if (addresses_.empty()) return;
    const Address span = addresses_.back() - addresses_.front();
    while (shift_ < 63 && span >> shift_ > addresses_.size()) ++shift_;
    first_in_step_.assign((span >> shift_) + 2, 0);
    for (const Address address : addresses_) ++first_in_step_[step_of(address) + 1];
    for (std::size_t step = 1; step < first_in_step_.size(); ++step) first_in_step_[step] += first_in_step_[step - 1];
  }

  [[nodiscard]] std::size_t size() const { return addresses_.size(); }

  [[nodiscard]] Address operator[](std::size_t index) const { return addresses_[index]; }
  [[nodiscard]] std::size_t count_up_to(Address address) const {
    if (addresses_.empty() || address < addresses_.front()) return 0;
    if (address >= addresses_.back()) return addresses_.size();
    const auto all = addresses_.begin();
    const std::size_t step = step_of(address);
    return static_cast<std::size_t>(
        std::upper_bound(all + first_in_step_[step], all + first_in_step_[step + 1], address) - all);
  }

 private:
  [[nodiscard]] std::size_t step_of(Address address) const { return (address - addresses_.front()) >> shift_; }

  std::vector<Address> addresses_;
  std::vector<std::uint32_t> first_in_step_;
  unsigned shift_ = 0;
};

}  // namespace fprofdoctor::inline base
