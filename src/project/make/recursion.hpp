// "make -B" also remakes the files that a Makefile includes. If their rule calls make, that make does the same, and
// so on until the machine has no room for another process.
#pragma once

#include "base/path.hpp"
#include "base/text.hpp"

namespace fprofdoctor::project {

/// `name` is in lower case.
bool is_makefile_name(std::string_view name);
bool calls_make(std::string_view text);
/// Whether "make -B" is sure to end, going by all of the Makefiles in and below this folder. It errs towards no.
bool can_be_forced(const Path& top);
/// A rule makes a text that is there, which the user may have edited since, and "make -B" would make it again.
bool forcing_resets_a_text(const Path& top);

}  // namespace fprofdoctor::project
