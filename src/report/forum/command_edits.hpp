// Changes to a printed command that leave what it does as it is.
#pragma once

#include "base/shell.hpp"
#include "report/vocabulary.hpp"

namespace fprofdoctor::report {

/// Comments, and the lines for make, CMake and Meson, follow other rules than the shell's.
bool is_comment_line(std::string_view line);
bool is_build_file_line(std::string_view line);

/// What stands for an environment variable's value at the end of `before`, the start of a line. Empty if nothing can.
std::string variable_at(std::string_view before, std::string_view name, Shell shell);

/// A line of sh in which every quotation that holds one of the bytes is spelled as $'...', with those in hexadecimal.
std::string with_bytes_escaped(std::string_view line, bool (*must_escape)(char));

}  // namespace fprofdoctor::report
