#pragma once

#include "findings/report.hpp"
#include "report/vocabulary.hpp"

namespace fprofdoctor::report {

struct TerminalStyle {
  bool colour = false;
  std::size_t width = 120;
  bool verbose = false;

  enum class Tint : std::uint8_t { bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 };
  [[nodiscard]] std::string tinted(Tint tint, std::string_view text) const {
    if (!colour || text.empty()) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(tint), text);
  }
};

std::string render_text(const Report& report, const TerminalStyle& style);

}  // namespace fprofdoctor::report
