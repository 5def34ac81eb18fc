#include "host/files.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>

#include "base/errors.hpp"
#include "base/limits.hpp"
#include "host/obstacle.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::host {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void fail_on(const Path& file, std::string_view action, std::string_view cause) {
  throw InputError(fmt::format("cannot {} {}: {}", action, file.string(), cause));
}

}  // namespace

std::string read_file(const Path& file, std::size_t most) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  // Opening a pipe would wait for a writer.
  if (fs::is_fifo(status))
    fail_on(file, "read", "it is a pipe. Save its contents in a file, or for text use: fprofdoctor check - <PIPE");
  if (fs::is_other(status) || fs::is_directory(status)) fail_on(file, "read", "not a regular file");
  if (most == whole_file) refuse_if_larger(file, largest_binary, "any file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail_on(file, "read", std::strerror(errno));
  std::string bytes;
  // Files under /proc claim to be empty, so the size is only a first guess.
  for (std::size_t step = size_of(file) + 1; stream && bytes.size() < most; step = 65536) {
    const std::size_t held = bytes.size();
    try {
      bytes.resize(held + std::min(step, most - held));
    } catch (const std::bad_alloc&) {
      fail_on(file, "read", "there is not enough memory for its " + counted(size_of(file), "byte"));
    }
    stream.read(bytes.data() + held, static_cast<std::streamsize>(bytes.size() - held));
    bytes.resize(held + static_cast<std::size_t>(stream.gcount()));
  }
  if (stream.bad()) fail_on(file, "read", std::strerror(errno));
  return bytes;
}

std::optional<std::string> try_read_file(const Path& file, std::size_t most) {
  try {
    return read_file(file, most);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string end_of_file(const Path& file, std::size_t most) {
  if (!is_file(file)) return "";
  const std::uint64_t size = size_of(file);
  std::string bytes(std::min<std::uint64_t>(size, most), '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(size - bytes.size()));
  stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

void refuse_if_larger(const Path& file, std::uint64_t limit, std::string_view kind) {
  if (size_of(file) <= limit) return;
  throw InputError(fmt::format("{} has {}, and the limit for {} is {}", file.string(), counted(size_of(file), "byte"),
                               kind, size_text(limit)));
}

bool is_file(const Path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool is_folder(const Path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

bool gains_rights(const Path& program) {
  using std::filesystem::perms;
  std::error_code error;
  const perms rights = std::filesystem::status(program, error).permissions();
  return !error && (rights & (perms::set_uid | perms::set_gid)) != perms::none;
}

bool same_file(const Path& first, const Path& second) {
  std::error_code error;
  return fs::equivalent(first, second, error);
}

std::uint64_t size_of(const Path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  return error ? 0 : size;
}

double modified_time(const Path& path) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(path, error);
  if (error) return 0;
  return std::chrono::duration<double>(std::chrono::file_clock::to_sys(time).time_since_epoch()).count();
}

Strings names_in(const Path& folder) {
  Strings names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<Path> files_below(const Path& folder) {
  std::vector<Path> files;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator
           entry(folder, std::filesystem::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; !entry->is_symlink(ignored) && entry->is_regular_file(ignored))
      files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

Path working_directory() {
  std::error_code error;
  return fs::current_path(error);
}

Path absolute_path(const Path& path) {
  std::error_code error;
  Path whole;
  // Only "." is dropped: ".." after a link does not lead where the spelling suggests.
  for (const Path& part : fs::absolute(path, error)) {
    if (part != "." && !part.empty()) whole /= part;
  }
  return error ? path : whole;
}

Path real_path(const Path& path) {
  std::error_code error;
  const Path real = fs::weakly_canonical(absolute_path(path), error);
  return true_spelling(error ? path : real);
}

bool is_within(const Path& path, const Path& folder) {
  const Path way = real_path(path).lexically_relative(real_path(folder));
  return !way.empty() && *way.begin() != "..";
}

bool lies_in(const Path& path, const Path& folder) { return std::ranges::mismatch(folder, path).in1 == folder.end(); }

Path nearest_folder(const Path& path) {
  Path folder = real_path(path);
  while (folder.has_relative_path() && !is_folder(folder)) folder = folder.parent_path();
  return folder;
}

bool may_change(const Path& path) {
  return !obstacle_to_writing(nearest_folder(path) / "a new file") ||
         (is_file(path) && !obstacle_to_writing(real_path(path)));
}

bool is_startable(const Path& file) {
  std::error_code ignored;
  const std::filesystem::perms rights = std::filesystem::status(file, ignored).permissions();
  return (rights & std::filesystem::perms::owner_exec) != std::filesystem::perms::none;
}

Path folder_of(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

Path in_folder(const Path& folder, const std::string& name) { return folder == "." ? Path(name) : folder / name; }

}  // namespace fprofdoctor::host
