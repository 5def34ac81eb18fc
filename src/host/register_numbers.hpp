// The numbers that DWARF gives to registers.
#pragma once

#include <array>
#include <cstddef>

namespace fprofdoctor::host {

struct RegisterNumbers {
  std::size_t count;
  std::size_t frame_pointer;
  std::size_t stack_pointer;
  std::size_t address;  ///< Beyond the count if it has no number.
};

inline constexpr RegisterNumbers x86_numbers{9, 5, 4, 8};
inline constexpr RegisterNumbers x86_64_numbers{17, 6, 7, 16};
/// Those that a routine must restore: rbx, rbp, and r12 to r15.
inline constexpr std::array<std::size_t, 6> x86_64_preserved{3, 6, 12, 13, 14, 15};
inline constexpr RegisterNumbers aarch64_numbers{32, 29, 31, 32};
#ifdef __aarch64__
inline constexpr RegisterNumbers own_register_numbers = aarch64_numbers;
#else
inline constexpr RegisterNumbers own_register_numbers = x86_64_numbers;
#endif

}  // namespace fprofdoctor::host
