#pragma once

#include "diagnose/vocabulary.hpp"

namespace fprofdoctor::diagnose {

enum class FileKind : std::uint8_t { executable, object, profile, recording, source, text, unknown };

/// By content; a damaged profile, by its name.
FileKind kind_of_file(const Path& file, std::string_view start);

}  // namespace fprofdoctor::diagnose
