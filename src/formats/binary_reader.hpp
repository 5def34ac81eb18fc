#pragma once

#include "model/binary.hpp"

namespace fprofdoctor {

/// Throws InputError, with the file's name and what is wrong with it.
Binary read_binary(const Path& file);

/// What reads executables in this build: "LIEF 0.17.6".
std::string binary_reader_name();

}  // namespace fprofdoctor
