#pragma once

#include "binary/code.hpp"

namespace fprofdoctor::binary {

/// The names that one object, archive member or library offers to the linker, and asks of it.
struct LinkInput {
  std::string name;
  Strings defined;
  Strings undefined;
  bool is_object = false;  ///< Linked whole, unlike a library's parts.
  bool in_archive = false;
  bool has_code = false;
  bool has_lines = false;
  bool optimised_at_link = false;
  bool is_kernel_module = false;

  [[nodiscard]] bool has_hooks() const { return std::ranges::any_of(undefined, is_hook_name); }
};

struct LinkInputs {
  std::vector<LinkInput> inputs;
};

}  // namespace fprofdoctor::binary
