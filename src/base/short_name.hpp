#pragma once

#include <string>
#include <string_view>

namespace fprofdoctor::inline base {

/// A routine's name in at most `width` bytes. A C++ name loses its template arguments, then its parameters, and at last
/// its start.
std::string short_name(std::string_view name, std::size_t width = 70);

}  // namespace fprofdoctor::inline base
