#pragma once

#include <algorithm>
#include <vector>

#include "record/unwinder.hpp"

namespace fprofdoctor::record {

/// A stack whose size does not grow with the depth of a recursion. A loop of calls that are all in it already is left
/// out, so every call site stays, and every two neighbours are a real call.
class CallChain {
 public:
  /// Innermost first.
  void add(const CallStep& step) {
    ++depth_;
    const auto same = std::ranges::find(steps_.rbegin(), steps_.rend(), step.address, &CallStep::address);
    const auto after = static_cast<std::size_t>(steps_.rend() - same);
    repeats_ = after == 0 ? 0 : repeats_ + 1;
    if (after > 0 && after >= end_of_new_) steps_.resize(after - 1);
    steps_.push_back(step);
    if (after == 0) end_of_new_ = steps_.size();
  }

  [[nodiscard]] const std::vector<CallStep>& steps() const { return steps_; }
  [[nodiscard]] std::size_t depth() const { return depth_; }
  /// How many of the last steps brought nothing new.
  [[nodiscard]] std::size_t repeats() const { return repeats_; }

 private:
  std::vector<CallStep> steps_;
  std::size_t end_of_new_ = 0;
  std::size_t depth_ = 0;
  std::size_t repeats_ = 0;
};

}  // namespace fprofdoctor::record
