#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace fprofdoctor::inline base {

/// Numbers distinct values in the order in which they come.
template <class Value>
class Interned {
 public:
  std::uint32_t number_of(const Value& value) {
    const auto [entry, is_new] = numbers_.try_emplace(value, static_cast<std::uint32_t>(values_.size()));
    if (is_new) values_.push_back(value);
    return entry->second;
  }
  const Value& operator[](std::size_t number) const { return values_.at(number); }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }

 private:
  std::map<Value, std::uint32_t> numbers_;
  std::vector<Value> values_;
};

}  // namespace fprofdoctor::inline base
