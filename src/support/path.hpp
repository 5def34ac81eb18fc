#pragma once

#include <filesystem>

namespace fprofdoctor {

using Path = std::filesystem::path;

}  // namespace fprofdoctor
