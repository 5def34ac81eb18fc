#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "host/proc.hpp"
#include "host/tracer.hpp"

namespace fprofdoctor::record {

/// A thread's stack, as it was at one tick.
class StackMemory {
 public:
  explicit StackMemory(const host::Tick& tick) : tick_(tick) {}

  /// Copies all of it, up to `top`, so that the thread can go on. False if that is too much.
  bool copy(std::uint64_t top) {
    start_ = tick_.stack_pointer - red_zone;
    if (top <= start_ || top - start_ > largest_copy) return false;
    copy_ = host::read_memory(tick_.thread, start_, top - start_);
    if (copy_.size() < top - start_) copy_.clear();
    return !copy_.empty();
  }

  std::optional<std::uint64_t> word_at(std::uint64_t address) {
    const ByteView bytes{copy_.empty() ? page_of(address) : copy_};
    const std::uint64_t at = copy_.empty() ? address % page : address - start_;
    if (!bytes.has(at, tick_.word_size)) return std::nullopt;
    highest_ = std::max(highest_, address + tick_.word_size);
    return bytes.number(at, tick_.word_size);
  }
  /// The end of what was read.
  [[nodiscard]] std::uint64_t highest() const { return highest_; }

 private:
  static constexpr std::uint64_t page = 4096;
  static constexpr std::uint64_t red_zone = 128;
  static constexpr std::uint64_t largest_copy = 128 << 10U;

  const std::string& page_of(std::uint64_t address) {
    if (pages_.size() > 64) pages_.clear();
    const auto [entry, is_new] = pages_.try_emplace(address / page);
    if (is_new) entry->second = host::read_memory(tick_.thread, address / page * page, page);
    return entry->second;
  }

  const host::Tick& tick_;
  std::uint64_t start_ = 0;
  std::string copy_;
  std::map<std::uint64_t, std::string> pages_;
  std::uint64_t highest_ = 0;
};

}  // namespace fprofdoctor::record
