#pragma once

#include <cstdint>
#include <string_view>

namespace fprofdoctor::gprof::gmon_layout {

inline constexpr std::string_view gnu_magic = "gmon";
inline constexpr std::uint32_t gnu_version = 1;
inline constexpr std::uint32_t gnu_header_size = 20;
inline constexpr std::uint32_t histogram_tag = 0;
inline constexpr std::uint32_t arc_tag = 1;
inline constexpr std::uint32_t block_tag = 2;

inline constexpr std::uint32_t bsd_version = 0x00051879;

inline constexpr std::uint32_t bucket_limit = 0xffff;
inline constexpr std::uint64_t count_limit = 0xffffffff;

}  // namespace fprofdoctor::gprof::gmon_layout
