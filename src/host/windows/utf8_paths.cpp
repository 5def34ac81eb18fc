// GCC 12's std::filesystem turns a narrow string into a path with mbrtowc, which on Windows knows no UTF-8. The link
// sends those calls here (--wrap), so that every std::string in the program is UTF-8, as on other systems.
#include <cstddef>
#include <cwchar>
#include <filesystem>

#include "host/windows/win32.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker chooses the name
extern "C" std::size_t __wrap_mbrtowc(wchar_t* result, const char* bytes, std::size_t size, std::mbstate_t* /*state*/) {
  // A letter of four bytes needs two calls: the first takes three bytes, and leaves this for the second.
  thread_local wchar_t second_half = 0;
  if (result == nullptr || bytes == nullptr || size == 0) return 0;
  if (second_half != 0) {
    *result = second_half;
    second_half = 0;
    return 1;
  }
  std::size_t length = 1;
  while (length < size && length < 4 && (bytes[length] & 0xc0) == 0x80) ++length;
  const std::wstring letter = fprofdoctor::host::to_wide({bytes, length});
  *result = letter[0];
  if (letter.size() == 2 && length == 4) second_half = letter[1];
  if (second_half != 0) return 3;
  return letter.size() == 1 ? length : 1;
}
