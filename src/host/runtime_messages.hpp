#pragma once

#include <deque>

#include "base/text.hpp"

namespace fprofdoctor::host {

/// Keeps, of an endless standard error, what the runtimes say about profiling and the last few lines.
class RuntimeMessages {
 public:
  void add(std::string_view bytes);
  [[nodiscard]] std::string text() const;

 private:
  std::string open_line_;
  Strings telling_;
  std::deque<std::string> last_;
};

}  // namespace fprofdoctor::host
