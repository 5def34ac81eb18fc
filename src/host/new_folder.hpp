#pragma once

#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"

namespace fprofdoctor::host {

/// A folder that this doctor has just made, under a name that was free. All that is in it is the doctor's own, so no
/// write or removal there can touch a file of the user's. Each method throws InputError.
class NewFolder {
 public:
  /// PARENT/STEM-1, or the next free number. The parent is made if need be.
  NewFolder(const Path& parent, std::string_view stem);

  /// Absolute, with links followed.
  [[nodiscard]] const Path& path() const { return path_; }

  // Each `name` is relative to the folder.
  void write(const Path& name, std::string_view bytes) const;
  void remove(const Path& name) const;
  void add_folder(const Path& name) const;
  void add_link(const Path& name, const Path& target) const;
  /// It keeps its time, and becomes writable. With `bytes`, those stand for its content.
  void add_copy(const Path& name, const Path& original, const std::optional<std::string>& bytes) const;
  void discard() const;

 private:
  Path path_;
};

}  // namespace fprofdoctor::host
