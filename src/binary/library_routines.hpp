#pragma once

#include "base/language.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// The Fortran intrinsic or statement that a runtime's routine implements: "INDEX". Empty if none.
std::string intrinsic_of(std::string_view symbol);

/// What someone who writes that language wrote to call it: "INDEX", "dgemv", "printf".
std::string written_name(std::string_view symbol, Language language);

bool is_numerical_library_routine(std::string_view symbol);
/// Whether programs often spend much of their time in this library routine.
bool can_be_costly(std::string_view symbol);

bool uses_openmp(const Image& image);
bool uses_mpi(const Image& image);
/// A library that an interpreter loads.
bool is_extension(const Image& image);
bool is_library_name(std::string_view file_name);
bool is_mpi_library(std::string_view file_name);
bool is_openmp_library(std::string_view file_name);
/// The C library, or one that a compiler links by itself.
bool is_runtime_library(std::string_view file_name);
/// "Python", if the file is that language's interpreter or a part of it. Otherwise empty.
std::string_view interpreter_in(const Image& image, const Path& place);
/// It came with the system, a compiler or a package manager, and was not built for profiling. Any other is the user's.
/// `place` is where its own process finds it.
bool is_installed(const Image& image, const Path& place);

}  // namespace fprofdoctor::binary
