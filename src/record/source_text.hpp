#pragma once

#include "binary/image.hpp"
#include "profile/profile.hpp"

namespace fprofdoctor::record {

/// Reads the text of one module's lines. A file that was edited after the build would show the wrong text, so it shows
/// none, and a remark says so.
void add_source_text(profile::Profile& profile, profile::Profile::Index module, const binary::Image& image);

}  // namespace fprofdoctor::record
