#pragma once

#include "formats/signature.hpp"
#include "support/path.hpp"
#include "support/text.hpp"

namespace fprofdoctor {

enum class FileKind : std::uint8_t { executable, object, profile, source, text, unknown };

/// By content; a damaged profile, by its name.
FileKind kind_of_file(const Path& file, std::string_view start);

}  // namespace fprofdoctor
