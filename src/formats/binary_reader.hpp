#pragma once

#include "model/binary.hpp"
#include "model/link_inputs.hpp"

namespace fprofdoctor {

/// Throws InputError, with the file's name and what is wrong with it.
Binary read_binary(const Path& file);

/// Nothing if the bytes are no object file that this build reads.
std::optional<LinkInput> read_object(std::string_view bytes);

/// What reads executables in this build: "LIEF 0.17.6".
std::string binary_reader_name();

}  // namespace fprofdoctor
