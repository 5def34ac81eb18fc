#include <fmt/format.h>

#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/windows/win32.hpp"

namespace fprofdoctor::host {

namespace {

std::error_code error_unless(bool succeeded) {
  const DWORD error = succeeded ? 0 : GetLastError();
  if (error == ERROR_FILE_EXISTS || error == ERROR_ALREADY_EXISTS) return std::make_error_code(std::errc::file_exists);
  if (error == ERROR_FILE_NOT_FOUND) return std::make_error_code(std::errc::no_such_file_or_directory);
  return {static_cast<int>(error), std::system_category()};
}

}  // namespace

std::error_code create_new_file(const Path& file) {
  const Handle made = owned(CreateFileW(file.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, 0, nullptr));
  return error_unless(made != nullptr);
}

std::error_code rename_replacing(const Path& from, const Path& to) {
  return error_unless(MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0);
}

std::error_code rename_if_free(const Path& from, const Path& to) {
  return error_unless(MoveFileExW(from.c_str(), to.c_str(), 0) != 0);
}

std::shared_ptr<void> take_turn_in(const Path& folder, bool exclusive, const std::function<void()>& before_waiting) {
  const std::size_t key = std::hash<std::string>()(comparable_path(real_path(folder).string()));
  std::shared_ptr<void> mutex(CreateMutexW(nullptr, FALSE, to_wide(fmt::format("fprofdoctor-{:x}", key)).c_str()),
                              [](HANDLE handle) {
                                ReleaseMutex(handle);
                                CloseHandle(handle);
                              });
  for (bool told = false; WaitForSingleObject(mutex.get(), told ? 100 : 0) == WAIT_TIMEOUT; told = true) {
    if (!told) before_waiting();
    stop_if_interrupted();
  }
  return exclusive ? mutex : nullptr;
}

}  // namespace fprofdoctor::host
