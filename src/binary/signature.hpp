// What a file's first bytes say of it.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/path.hpp"

namespace fprofdoctor::binary {

/// How many of a file's first bytes tell its kind.
inline constexpr std::size_t sniff_size = 4096;

bool is_object_or_archive(std::string_view start);
/// An executable or a shared library.
bool is_image(std::string_view start);
bool is_macho(std::string_view start);

/// Throws InputError if an executable's own headers say that it is longer than `size`.
void refuse_if_cut(const Path& file, std::string_view start, std::uint64_t size);

}  // namespace fprofdoctor::binary
