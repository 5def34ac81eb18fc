#pragma once

#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// The Fortran intrinsic or statement that a runtime's routine implements: "INDEX". Empty if none.
std::string intrinsic_of(std::string_view symbol);

/// Whether programs often spend much of their time in this library routine.
bool can_be_costly(std::string_view symbol);

bool uses_openmp(const Image& image);
bool uses_mpi(const Image& image);
bool is_mpi_library(std::string_view file_name);
/// The C library's routines in which a waiting rank passes its time.
bool is_way_to_wait(std::string_view symbol);

}  // namespace fprofdoctor::binary
