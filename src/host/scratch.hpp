#pragma once

#include <string_view>

#include "base/path.hpp"

namespace fprofdoctor::host {

/// A private temporary folder. It is removed with the object.
class ScratchFolder {
 public:
  /// Throws ScratchError if there is no usable place for one.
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

/// The ScratchFolder that holds this place outlasts its object. The user must be told.
void keep_scratch_folder_of(const Path& place);

// Each of these is for a place in a ScratchFolder, and throws ScratchError.
/// Returns the folder.
Path make_scratch_folder(Path folder);
void write_scratch_file(const Path& file, std::string_view bytes);
/// Returns the copy, which has a new folder inside `folder` to itself, and the file's own name unless one is given.
Path copy_to_scratch(const Path& file, const Path& folder, const Path& name = {});
/// Tells a full disk from a fault of the tool that has worked in `folder`, and has printed `messages`.
void require_room(const Path& folder, std::string_view messages = "");
void require_runnable(const Path& program);

}  // namespace fprofdoctor::host
