#pragma once

#include "formats/command_line.hpp"

namespace fprofdoctor {

/// The parts of a forum post. Whatever text they are given stays text.
struct Markup {
  std::string (*heading)(std::string_view text);
  std::string (*paragraph)(std::string_view text);
  std::string (*verbatim)(const Words& lines);
  /// What a reader will paste.
  std::string (*commands)(const Words& lines, Shell shell);
  std::string (*folded)(std::string_view title, const Words& lines);
};

Markup markdown_markup();
Markup plain_markup();

}  // namespace fprofdoctor
