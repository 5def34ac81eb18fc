#pragma once

#include "host/environment.hpp"
#include "host/new_folder.hpp"
#include "project/drive/source_tree.hpp"

namespace fprofdoctor::project {

/// A source tree in a new folder. Links and build files that name the original name the copy, so that no build writes
/// there.
class TreeCopy {
 public:
  /// `named_top` is the top folder as the user gave it.
  TreeCopy(const SourceTree& tree, const Path& named_top, const host::NewFolder& folder);

  /// Returns the files that could not be read. With `ages_outputs`, what is compiled seems older than its sources.
  [[nodiscard]] Strings make(bool ages_outputs) const;
  /// The entries that are links in the copy, and lead to something of the user's. `make` leaves them out.
  [[nodiscard]] std::vector<Path> ways_out() const;
  void add_ways_out() const;
  /// Where a path of the original lies, from the new folder.
  [[nodiscard]] Path place_of(const Path& original) const { return original.lexically_relative(tree_.base); }
  [[nodiscard]] Path copy_of(const Path& original) const { return folder_.path() / place_of(original); }
  /// The text, with the copy's paths for the original's.
  [[nodiscard]] std::string moved(const std::string& text) const;
  [[nodiscard]] host::Environment moved(host::Environment environment) const;

 private:
  [[nodiscard]] Path target_in_copy(const Path& link) const;
  [[nodiscard]] bool leads_out(const Path& entry, SourceTree::Kind kind) const;

  const SourceTree& tree_;
  const host::NewFolder& folder_;
  std::vector<std::pair<std::string, Path>> spellings_;  ///< Of each root's whole path, longest first.
};

}  // namespace fprofdoctor::project
