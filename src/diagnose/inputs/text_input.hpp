#pragma once

#include "diagnose/vocabulary.hpp"
#include "facts/setup.hpp"

namespace fprofdoctor::diagnose {

/// An empty path stands for standard input. Throws InputError if it is no text, or too large.
TextInput read_text_input(const Path& file);

}  // namespace fprofdoctor::diagnose
