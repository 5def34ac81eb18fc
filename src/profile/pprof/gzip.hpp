#pragma once

#include <string>
#include <string_view>

namespace fprofdoctor::profile {

std::string gzipped(std::string_view bytes);
/// Throws std::invalid_argument if it is damaged, and std::length_error if it holds more than `most` bytes.
std::string gunzipped(std::string_view bytes, std::size_t most);

}  // namespace fprofdoctor::profile
