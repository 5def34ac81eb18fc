// The recipe on Windows.
#pragma once

#include "project/drive/script.hpp"

namespace fprofdoctor::project {

std::string batch_file_for(const Drive& drive);
Strings batch_lines_that_write(std::string_view quoted_name, const Strings& content);

}  // namespace fprofdoctor::project
