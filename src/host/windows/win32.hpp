#pragma once

#include <windows.h>
// It needs the one above.
#include <shellapi.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace fprofdoctor::host {

std::wstring to_wide(std::string_view text);
std::string to_utf8(std::wstring_view text);

using Handle = std::unique_ptr<void, BOOL(WINAPI*)(HANDLE)>;
inline Handle owned(HANDLE handle) { return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle}; }

/// A routine of ntdll, or null. It lies at one address in every process.
template <class Function = void()>
Function* system_function(const char* name) {
  return reinterpret_cast<Function*>(
      reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name)));
}
inline std::uint64_t system_address(const char* name) { return reinterpret_cast<std::uint64_t>(system_function(name)); }

inline double seconds_of(const FILETIME& time) {
  return static_cast<double>(std::uint64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime) / 1e7;
}

bool was_interrupted();
/// The same, and the doctor then carries on as if it had not been.
bool take_interruption();

/// While it exists, the console reads output as it would without the doctor.
struct InheritedCodePage {
  InheritedCodePage();
  InheritedCodePage(const InheritedCodePage&) = delete;
  InheritedCodePage& operator=(const InheritedCodePage&) = delete;
  ~InheritedCodePage();
};

}  // namespace fprofdoctor::host
