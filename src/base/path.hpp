#pragma once

#include <filesystem>

namespace fprofdoctor::inline base {

using Path = std::filesystem::path;

}  // namespace fprofdoctor::inline base
