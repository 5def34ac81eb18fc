#pragma once

#include "binary/module.hpp"
#include "profile/profile.hpp"

namespace fprofdoctor::record {

struct SourceFile {
  std::optional<std::string> text;  ///< Nothing if it is absent, or newer than its program.
  bool was_edited = false;
};
SourceFile read_source(const std::string& file, const binary::Image& image);
/// A Fortran call has the number of its last line, which says little without the first.
std::string statement_at(const std::vector<std::string_view>& source, std::size_t index, std::string_view file);

/// Reads the text of one module's lines, and of its costliest routines. A file that was edited after the build would
/// show the wrong text, so it shows none, and the profile says which.
void add_source_text(profile::Profile& profile, profile::Profile::Index number, const binary::Module& module);

}  // namespace fprofdoctor::record
