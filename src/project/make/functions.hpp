// The functions of make that only turn text into text.
#pragma once

#include <optional>

#include "base/text.hpp"

namespace fprofdoctor::project {

/// What the pattern's % stands for, if it fits.
std::optional<std::string> stem_in(const std::string& word, std::string_view pattern);

/// At the commas that stand outside brackets.
Strings make_arguments(std::string_view text);

/// Nothing for any other function. The arguments are expanded already.
std::optional<std::string> call_text_function(std::string_view name, const Strings& arguments);

}  // namespace fprofdoctor::project
