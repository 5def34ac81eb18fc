#pragma once

#include "model/setup.hpp"

namespace fprofdoctor {

/// An empty path stands for standard input. Throws InputError if it is no text, or too large.
TextInput read_text_input(const Path& file);

}  // namespace fprofdoctor
