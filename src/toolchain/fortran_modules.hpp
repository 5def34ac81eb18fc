#pragma once

#include "base/text.hpp"

namespace fprofdoctor::toolchain {

struct ModuleUse {
  Strings defines;  ///< A submodule is "parent:child".
  Strings uses;
};
ModuleUse scan_modules(std::string_view source);

/// The indices in an order in which each file comes after those whose modules it uses, and otherwise as given.
std::vector<std::size_t> compile_order(const std::vector<ModuleUse>& files);

}  // namespace fprofdoctor::toolchain
