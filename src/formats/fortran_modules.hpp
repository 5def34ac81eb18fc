#pragma once

#include "support/text.hpp"

namespace fprofdoctor {

struct ModuleUse {
  Words defines;  ///< A submodule is "parent:child".
  Words uses;
};
ModuleUse scan_modules(std::string_view source);

/// The indices in an order in which each file comes after those whose modules it uses, and otherwise as given.
std::vector<std::size_t> compile_order(const std::vector<ModuleUse>& files);

}  // namespace fprofdoctor
