#pragma once

#include "host/new_folder.hpp"

namespace fprofdoctor::project {

/// A project's files, without version control's and without old build folders.
class SourceTree {
 public:
  /// Throws InputError beyond the limits. A folder at `kept` is not left out, whatever it holds.
  explicit SourceTree(const Path& top, const Path& kept = {});

  [[nodiscard]] bool has_objects_or_programs() const { return has_outputs_; }
  /// Links and build files that name the original then name the copy, so that no build writes there. Returns the files
  /// that could not be read.
  Strings copy_to(const host::NewFolder& folder, const Path& name) const;
  /// The text, with the copy's path for the original's.
  [[nodiscard]] std::string moved(const std::string& text, const Path& copy) const;

 private:
  [[nodiscard]] Path target_in_copy(const Path& link, const Path& copy) const;

  Path top_;
  Strings spellings_;          ///< Of the top folder's whole path, longest first.
  std::vector<Path> entries_;  ///< Each folder before what it holds.
  bool has_outputs_ = false;
};

}  // namespace fprofdoctor::project
