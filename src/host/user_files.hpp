// Every write, rename and removal outside the doctor's own folders is made here. Nothing is ever written over: what is
// in the way is first renamed, in one step, to a name that was reserved for it. So no content is lost to a second
// doctor, a full disk, or a kill at any point.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"

namespace fprofdoctor::host {

/// A file that was in the way.
struct KeptFile {
  Path was;
  Path is;
};

struct FileToWrite {
  Path path;
  std::string_view bytes;
};

/// Writes every file whole, or none. A device, a pipe or an empty file is added to instead. Throws InputError.
std::vector<KeptFile> write_user_files(const std::vector<FileToWrite>& files);
/// For a file that is written again and again. While it holds what was written `before`, it is replaced in one step.
std::vector<KeptFile> renew_user_file(const FileToWrite& file, std::string_view before);
/// Makes an empty file, and its folders. False if the name is taken: of several that try at once, one succeeds.
bool claim_file(const Path& file);
/// For a file that this doctor has claimed. It is replaced in one step, and removed if there are no bytes.
void renew_claimed_file(const FileToWrite& file);
/// As write_user_files, in a folder that is made if need be.
std::vector<KeptFile> write_user_files_in(const Path& folder, const std::vector<FileToWrite>& files);

/// Eight random letters. A file that has them in its name was made by this doctor or on its behalf, and no other file
/// is ever removed. Each method throws InputError.
class OwnMark {
 public:
  OwnMark();

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool is_on(const Path& file) const;

  /// Whatever is at `place` becomes gmon-LABEL-N.out, or the like.
  [[nodiscard]] std::vector<KeptFile> move_to(const Path& own, const Path& place, std::string_view label) const;
  /// Gives it such a name itself.
  [[nodiscard]] Path move_beside(const Path& own, const Path& place, std::string_view label) const;
  /// A folder goes with all that it holds.
  void remove(const Path& own) const;

  /// For a file that a program may write over.
  [[nodiscard]] Path copy(const Path& file) const;
  /// Removes the copy if its content is still there, and otherwise keeps it as an earlier file.
  [[nodiscard]] std::vector<KeptFile> release_copy(const Path& copy, const Path& file) const;

 private:
  void require_own(const Path& file) const;

  std::string text_;
};

}  // namespace fprofdoctor::host
