#include "host/user_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <random>
#include <ranges>

#include "base/errors.hpp"
#include "host/files.hpp"
#include "host/obstacle.hpp"
#include "host/platform.hpp"
#include "host/tracer.hpp"

namespace fprofdoctor::host {

namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const Path& file, std::string_view cause) {
  throw InputError(fmt::format("cannot write {}: {}", file.string(), cause));
}

std::error_code append_to(const Path& file, std::string_view bytes) {
  errno = EIO;
  std::ofstream stream(file, std::ios::binary | std::ios::app);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  return {stream ? 0 : errno, std::generic_category()};
}

/// gmon-earlier-1.out. The words go before the first dot, so that no pattern such as gmon.out.* takes it in.
Path name_beside(const Path& file, std::string_view label, std::string_view number) {
  std::string name = file.filename().string();
  name.insert(std::min(name.find('.', 1), name.size()), fmt::format("-{}-{}", label, number));
  return file.parent_path() / name;
}

/// Empty if the file is gone.
Path rename_aside(const Path& file, const Path& namesake, std::string_view label) {
  // A thousand ranks may take their turns at one name.
  static std::map<Path, unsigned> numbers_taken;
  unsigned& number = numbers_taken[name_beside(namesake, label, "")];
  Path aside;
  std::error_code error;
  do {
    aside = name_beside(namesake, label, std::to_string(++number));
    error = create_new_file(aside);
  } while (error == std::errc::file_exists);
  if (error) cannot_write(aside, error.message());

  error = rename_replacing(file, aside);
  if (!error) return aside;
  std::error_code ignored;
  fs::remove(aside, ignored);
  if (error == std::errc::no_such_file_or_directory) return {};
  cannot_write(namesake, "the file that is there cannot be moved aside: " + error.message());
}

void keep_aside(const Path& file, std::string_view label, std::vector<KeptFile>& kept) {
  if (is_folder(file)) cannot_write(file, "it is a folder");
  if (Path aside = rename_aside(file, file, label); !aside.empty()) kept.push_back({file, std::move(aside)});
}

bool is_added_to(const Path& file) {
  std::error_code error;
  // /dev/stdout may lead to a log that the shell has opened.
  const std::string name = absolute_path(file).generic_string();
  return fs::is_other(file, error) || starts_with_any(name, {"/dev/std", "/dev/fd/", "/proc/"}) ||
         (is_file(file) && size_of(file) == 0);
}

/// A link stays a link.
Path behind_links(Path file) {
  std::error_code error;
  for (int links = 0; links < 40 && fs::is_symlink(file, error); ++links)
    file = file.parent_path() / fs::read_symlink(file, error);
  return file;
}

bool holds(const Path& file, std::string_view bytes) {
  return is_file(file) && size_of(file) == bytes.size() && try_read_file(file) == bytes;
}

/// False if it was there.
bool make_folders(const Path& folder) {
  std::error_code error;
  const bool is_new = fs::create_directories(folder, error);
  if (error) throw InputError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  return is_new;
}

/// Whole files under the doctor's own names, each beside its place.
class Drafts {
 public:
  Drafts() = default;
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    std::error_code ignored;
    for (const auto& [draft, place] : drafts_) fs::remove(draft, ignored);
  }

  void add(const Path& place, std::string_view bytes) {
    if (is_folder(place)) cannot_write(place, "it is a folder");
    if (obstacle_to_writing(place) == Obstacle::read_only_file) cannot_write(place, text_of(Obstacle::read_only_file));
    const Path draft = place.parent_path() / fmt::format("fprofdoctor-{}-{}.part", mark_.text(), drafts_.size());
    std::error_code error = create_new_file(draft);
    if (error) cannot_write(place, error.message());
    drafts_.emplace_back(draft, place);
    if (error = append_to(draft, bytes); error) cannot_write(place, error.message());
  }

  /// The first file leaves first and arrives last, so it never stands beside the wrong companions.
  std::vector<KeptFile> put_in_place() {
    std::vector<KeptFile> kept;
    for (const auto& [draft, place] : drafts_) {
      if (is_file(place)) keep_aside(place, "earlier", kept);
    }
    for (; !drafts_.empty(); drafts_.pop_back())
      std::ranges::move(mark_.move_to(drafts_.back().first, drafts_.back().second, "earlier"),
                        std::back_inserter(kept));
    return kept;
  }

  void put_over_own() const {
    for (const auto& [draft, place] : drafts_) {
      if (const std::error_code error = rename_replacing(draft, place)) cannot_write(place, error.message());
    }
  }

 private:
  OwnMark mark_;
  std::vector<std::pair<Path, Path>> drafts_;
};

}  // namespace

std::vector<KeptFile> write_user_files(const std::vector<FileToWrite>& files) {
  if (std::ranges::all_of(files, [](const FileToWrite& file) { return holds(file.path, file.bytes); })) return {};
  if (files.size() == 1 && is_added_to(files[0].path)) {
    if (const std::error_code error = append_to(files[0].path, files[0].bytes))
      cannot_write(files[0].path, error.message());
    return {};
  }
  Drafts drafts;
  for (const FileToWrite& file : files) drafts.add(behind_links(file.path), file.bytes);
  return drafts.put_in_place();
}

std::vector<KeptFile> renew_user_file(const FileToWrite& file, std::string_view before) {
  if (before.empty() || !holds(file.path, before)) return write_user_files({file});
  Drafts drafts;
  drafts.add(behind_links(file.path), file.bytes);
  drafts.put_over_own();
  return {};
}

bool claim_file(const Path& file) {
  make_folders(file.parent_path());
  const std::error_code error = create_new_file(file);
  if (error && error != std::errc::file_exists) cannot_write(file, error.message());
  return !error;
}

void renew_claimed_file(const FileToWrite& file) {
  if (std::error_code ignored; file.bytes.empty()) {
    fs::remove(file.path, ignored);
    return;
  }
  Drafts drafts;
  drafts.add(file.path, file.bytes);
  drafts.put_over_own();
}

std::vector<KeptFile> write_user_files_in(const Path& folder, const std::vector<FileToWrite>& files) {
  std::error_code error;
  const bool made_folder = make_folders(folder);
  try {
    return write_user_files(files);
  } catch (const InputError&) {
    // This fails unless it is still empty.
    if (made_folder) fs::remove(folder, error);
    throw;
  }
}

OwnMark::OwnMark() {
  constexpr std::string_view letters = "0123456789abcdefghijklmnopqrstuvwxyz";
  std::random_device random;
  while (text_.size() < 8) text_ += letters[random() % letters.size()];
}

bool OwnMark::is_on(const Path& file) const { return contains(file.filename().string(), text_); }

void OwnMark::require_own(const Path& file) const {
  if (!is_on(file)) throw std::logic_error(file.string() + " is not the doctor's own");
}

std::vector<KeptFile> OwnMark::move_to(const Path& own, const Path& place, std::string_view label) const {
  require_own(own);
  std::vector<KeptFile> kept;
  for (std::error_code error; (error = rename_if_free(own, place));) {
    if (error != std::errc::file_exists) cannot_write(place, error.message());
    keep_aside(place, label, kept);
  }
  return kept;
}

Path OwnMark::move_beside(const Path& own, const Path& place, std::string_view label) const {
  require_own(own);
  return rename_aside(own, place, label);
}

void OwnMark::remove(const Path& own) const {
  require_own(own);
  std::error_code ignored;
  fs::remove_all(own, ignored);
}

Path OwnMark::copy(const Path& file) const {
  Path own = name_beside(file, "copy", text_);
  std::error_code error;
  if (!fs::copy_file(file, own, error)) {
    remove(own);
    cannot_write(own, error.message());
  }
  fs::last_write_time(own, fs::last_write_time(file, error), error);
  return own;
}

std::vector<KeptFile> OwnMark::release_copy(const Path& copy, const Path& file) const {
  const std::string bytes = read_file(copy);
  bool is_still_there = holds(file, bytes);
  for (unsigned number = 1; !is_still_there && is_file(name_beside(file, "earlier", std::to_string(number))); ++number)
    is_still_there = holds(name_beside(file, "earlier", std::to_string(number)), bytes);
  if (!is_still_there) return {{file, move_beside(copy, file, "earlier")}};
  remove(copy);
  return {};
}

}  // namespace fprofdoctor::host
