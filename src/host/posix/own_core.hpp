// Where and how promptly the calling thread runs.
#pragma once

#include <optional>
#include <set>

namespace fprofdoctor::host {

class OwnCore {
 public:
  /// Asks to be given a core as soon as the thread wakes, which Linux grants since 6.12.
  OwnCore();

  [[nodiscard]] std::size_t choices() const { return allowed_.size(); }
  /// Without a core, it may use any again. False if it was there already.
  bool move_to(std::optional<unsigned> core);

 private:
  std::set<unsigned> allowed_;
  std::optional<unsigned> core_;
};

}  // namespace fprofdoctor::host
