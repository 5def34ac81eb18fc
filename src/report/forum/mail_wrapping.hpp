#pragma once

#include "base/shell.hpp"
#include "report/vocabulary.hpp"

namespace fprofdoctor::report {

/// One line of a snippet as ASCII lines of at most `width` letters that do the same when they are pasted. Where there
/// is no such form, they are comments, since a quotation that is cut in two would let a file's name run as a command.
Strings wrapped_for_pasting(std::string_view original, Shell shell, std::size_t width);

}  // namespace fprofdoctor::report
