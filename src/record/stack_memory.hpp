#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "host/proc.hpp"
#include "host/register_numbers.hpp"
#include "host/tracer.hpp"

namespace fprofdoctor::record {

/// A thread's stack, as it was at one tick.
class StackMemory {
 public:
  explicit StackMemory(const host::Tick& tick) : tick_(tick), start_(tick.stack_pointer), copy_(tick.stack) {}

  /// Copies all of it, up to `top`, so that the thread can go on. False if that is too much.
  bool copy(std::uint64_t top) {
    if (copy_) return true;
    start_ = tick_.stack_pointer - red_zone;
    if (top <= start_ || top - start_ > largest_copy) return false;
    own_copy_ = host::read_memory(tick_.thread, start_, top - start_);
    if (own_copy_.size() == top - start_) copy_ = own_copy_;
    return copy_.has_value();
  }

  struct Word {
    std::uint64_t address = 0;
    std::uint64_t value = 0;
  };

  std::optional<std::uint64_t> word_at(std::uint64_t address) {
    const std::optional<std::uint64_t> word = peek(address);
    if (!word) {
      ran_out_ = ran_out_ || (tick_.stack && address - start_ < largest_stack);
      return std::nullopt;
    }
    highest_ = std::max(highest_, address + tick_.word_size);
    if (remembers_all_words()) words_.push_back({address, *word});
    return word;
  }

  /// The same, but it does not count as read.
  std::optional<std::uint64_t> peek(std::uint64_t address) {
    // The kernel's copy lacks what a routine has just popped. Of that, only the frame pointer matters.
    if (tick_.stack && start_ - address - 1 < red_zone) return frame_pointer();
    const ByteView bytes{copy_ ? *copy_ : page_of(address)};
    const std::uint64_t at = copy_ ? address - start_ : address % page;
    return bytes.has(at, tick_.word_size) ? std::optional(bytes.number(at, tick_.word_size)) : std::nullopt;
  }

  /// The kernel's copy ends at a page that was never used. Once it has been read, later copies go on.
  void open_unused_pages() const { host::read_memory(tick_.thread, start_, largest_sample); }

  [[nodiscard]] std::uint64_t frame_pointer() const { return tick_.registers.at(numbers_of(tick_).frame_pointer); }
  /// The first that were read.
  [[nodiscard]] const std::vector<Word>& words() const { return words_; }
  [[nodiscard]] bool remembers_all_words() const { return words_.size() < most_words; }
  /// The stack goes on beyond the kernel's copy.
  [[nodiscard]] bool ran_out() const { return ran_out_; }
  /// The end of what was read.
  [[nodiscard]] std::uint64_t highest() const { return highest_; }

 private:
  static constexpr std::size_t most_words = 512;
  static constexpr std::uint64_t page = 4096;
  static constexpr std::uint64_t red_zone = 128;
  static constexpr std::uint64_t largest_sample = 64 << 10U;
  static constexpr std::uint64_t largest_copy = 128 << 10U;
  static constexpr std::uint64_t largest_stack = std::uint64_t{64} << 30U;

  static const host::RegisterNumbers& numbers_of(const host::Tick& tick) {
    return tick.word_size == 4 ? host::x86_numbers : host::own_register_numbers;
  }

  std::string_view page_of(std::uint64_t address) {
    if (pages_.size() > 64) pages_.clear();
    const auto [entry, is_new] = pages_.try_emplace(address / page);
    if (is_new) entry->second = host::read_memory(tick_.thread, address / page * page, page);
    return entry->second;
  }

  const host::Tick& tick_;
  std::uint64_t start_ = 0;
  std::optional<std::string_view> copy_;
  std::string own_copy_;
  bool ran_out_ = false;
  std::map<std::uint64_t, std::string> pages_;
  std::uint64_t highest_ = 0;
  std::vector<Word> words_;
};

}  // namespace fprofdoctor::record
