#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fprofdoctor::inline base {

enum class Language : std::uint8_t { fortran, c, cxx, other };

constexpr std::string_view name_of(Language language) {
  switch (language) {
    case Language::fortran: return "Fortran";
    case Language::c: return "C";
    case Language::cxx: return "C++";
    case Language::other: break;
  }
  return "other";
}

constexpr const char* by_language(Language language, const char* fortran, const char* c, const char* cxx) {
  if (language == Language::fortran) return fortran;
  return language == Language::cxx ? cxx : c;
}

/// By the ending of its name.
std::optional<Language> source_language(std::string_view file);

/// Of a compiler.
enum class Family : std::uint8_t { gnu, clang, flang, intel, nvidia, lfortran, other };

}  // namespace fprofdoctor::inline base
