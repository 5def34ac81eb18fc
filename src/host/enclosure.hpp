// Keeps a build, or a run that the user did not ask for, from changing their files. docs/files.md has the design.
#pragma once

#include <cstdint>
#include <vector>

#include "host/scratch.hpp"

namespace fprofdoctor::host {

/// How the kernel can be made to enforce it, best first.
enum class Guard : std::uint8_t {
  own_mounts,  ///< Writes to the user's folders go to layers above them, and all else is read-only.
  landlock,    ///< They are refused, but for changes of times and rights.
  none,        ///< The caller has to look before it starts anything.
};

/// Found by trying, once.
Guard available_guard();

/// A folder of the user's, and the folder that takes what is written to it.
struct Layer {
  Path covered;
  Path home;

  [[nodiscard]] Path changes() const { return home / "changes"; }
};

/// A file that a command believes it has written.
struct AbsorbedFile {
  Path meant;
  Path kept;
};

class Enclosure {
 public:
  /// `own` is the doctor's, and stays writable. Writes at the `expected` places, at home and in the temporary folders
  /// succeed where the guard has layers.
  Enclosure(Guard guard, const Path& own, std::vector<Path> expected);

  [[nodiscard]] Guard guard() const { return guard_; }
  [[nodiscard]] const std::vector<Path>& writable() const { return writable_; }
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  /// For TMPDIR.
  [[nodiscard]] const Path& temporary_folder() const { return writable_.back(); }
  [[nodiscard]] std::vector<AbsorbedFile> absorbed() const;

 private:
  ScratchFolder scratch_;
  Guard guard_;
  std::vector<Path> writable_;
  std::vector<Layer> layers_;
};

/// The folders that layers must cover for writes at these places to succeed. None lies in another.
std::vector<Path> folders_to_cover(const std::vector<Path>& places);

}  // namespace fprofdoctor::host
