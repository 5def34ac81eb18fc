#include "host/kept_input.hpp"

#include <array>
#include <thread>

#include "host/windows/win32.hpp"

namespace fprofdoctor::host {

namespace {

/// The scratch folder must be able to go while it is open.
HANDLE open_saved_input(const Path& file, DWORD access) {
  SECURITY_ATTRIBUTES inheritable{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
  return CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                     access == GENERIC_READ ? &inheritable : nullptr, OPEN_EXISTING, 0, nullptr);
}

void pump_input(HANDLE input, HANDLE to_file, HANDLE to_program) {
  std::array<char, 65536> bytes{};
  for (DWORD size = 0; ReadFile(input, bytes.data(), bytes.size(), &size, nullptr) != 0 && size > 0;) {
    DWORD written = 0;
    WriteFile(to_file, bytes.data(), size, &written, nullptr);
    if (WriteFile(to_program, bytes.data(), size, &written, nullptr) == 0) break;
  }
  for (HANDLE end : {to_file, to_program}) CloseHandle(end);
}

}  // namespace

KeptInput::KeptInput() {
  write_scratch_file(saved_, "");
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  LARGE_INTEGER place{};
  if (GetFileType(input) == FILE_TYPE_DISK && SetFilePointerEx(input, {}, &place, FILE_CURRENT) != 0)
    start_ = place.QuadPart;
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  if (GetFileType(input) != FILE_TYPE_PIPE || CreatePipe(&read_end, &write_end, nullptr, 0) == 0) return;
  SetHandleInformation(read_end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SetStdHandle(STD_INPUT_HANDLE, read_end);
  std::thread(pump_input, input, open_saved_input(saved_, GENERIC_WRITE), write_end).detach();
}

std::size_t KeptInput::read_some(std::string& bytes) {
  DWORD size = 0;
  ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes.data(), static_cast<DWORD>(bytes.size()), &size, nullptr);
  return size;
}

void KeptInput::rewind() const {
  if (start_ >= 0) {
    SetFilePointerEx(GetStdHandle(STD_INPUT_HANDLE), {.QuadPart = start_}, nullptr, FILE_BEGIN);
  } else {
    SetStdHandle(STD_INPUT_HANDLE, open_saved_input(saved_, GENERIC_READ));
  }
}

}  // namespace fprofdoctor::host
