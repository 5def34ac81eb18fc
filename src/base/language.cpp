#include "base/language.hpp"

#include "base/text.hpp"

namespace fprofdoctor::inline base {

std::optional<Language> source_language(std::string_view file) {
  const std::size_t dot = file.rfind('.');
  if (dot == std::string_view::npos) return std::nullopt;
  const std::string ending = lower(file.substr(dot + 1));
  if (file.ends_with(".C") || is_one_of(ending, {"cpp", "cc", "cxx", "c++", "cp"})) return Language::cxx;
  if (ending == "c") return Language::c;
  if (is_one_of(ending, {"f", "for", "ftn", "fpp", "f77", "f90", "f95", "f03", "f08", "f18"})) return Language::fortran;
  return std::nullopt;
}

}  // namespace fprofdoctor::inline base
