#pragma once

#include "support/path.hpp"

namespace fprofdoctor {

/// A private temporary folder. It is removed with the object.
class ScratchFolder {
 public:
  /// Throws InputError if there is no usable place for one.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const Path& path() const { return path_; }
  /// A new, empty folder inside it.
  Path make_folder(std::string_view purpose);

 private:
  Path path_;
  unsigned folders_made_ = 0;
};

}  // namespace fprofdoctor
