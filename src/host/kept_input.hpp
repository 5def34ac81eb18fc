#pragma once

#include <cstdint>
#include <string>

#include "host/scratch.hpp"

namespace fprofdoctor::host {

/// Lets several runs read the same standard input. What comes through a pipe is saved as the first run reads it.
class KeptInput {
 public:
  KeptInput();

  /// From now on, the standard input starts again. A terminal's is empty.
  void rewind() const;
  /// Up to `most` bytes. It rewinds too.
  [[nodiscard]] std::string start(std::size_t most) const {
    rewind();
    std::string bytes(most, '\0');
    bytes.resize(read_some(bytes));
    rewind();
    return bytes;
  }

 private:
  static std::size_t read_some(std::string& bytes);

  ScratchFolder scratch_;
  Path saved_ = scratch_.path() / "input";
  std::int64_t start_ = -1;  ///< If the input is a file.
};

}  // namespace fprofdoctor::host
