#pragma once

#include <map>
#include <memory>

#include "binary/module.hpp"

namespace fprofdoctor::record {

struct ReadLibrary {
  std::unique_ptr<binary::Module> module;  ///< Null if it cannot be read.
  bool is_installed = false;
  bool was_replaced = false;
  std::string_view interpreter;
};

/// By the numbers of a run's files of code. What one checkpoint has read serves the next, and the end.
using ReadLibraries = std::map<std::uint32_t, ReadLibrary>;

}  // namespace fprofdoctor::record
