// A recording's file: a gzipped profile.proto, as pprof defines it. docs/formats.md lists what is added to that.
#pragma once

#include "profile/profile.hpp"

namespace fprofdoctor::profile {

/// For a profile with names.
std::string write_pprof(const Profile& profile);
/// Throws InputError, which names `file`.
Profile read_pprof(std::string_view bytes, const std::string& file);
/// By its first bytes, it can be no other file that the doctor reads.
inline bool looks_like_pprof(std::string_view start) { return start.starts_with("\x1f\x8b"); }

}  // namespace fprofdoctor::profile
