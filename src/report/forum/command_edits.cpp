#include "report/forum/command_edits.hpp"
#include "base/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fprofdoctor::report {

namespace {

/// 'my model'
const Pattern single_quoted(R"(^'([^']*))");

/// override FFLAGS += -pg, or add_link_options(-pg)
const Pattern make_setting_or_call(R"(^\s*(?:override |[a-z_]*\())");

enum class Quoting : std::uint8_t { none, single, dollar, twofold };

/// The quotation that is open at the end of a start of a line of sh.
Quoting open_quoting(std::string_view start) {
  Quoting open = Quoting::none;
  for (std::size_t at = 0; at < start.size(); ++at) {
    const char c = start[at];
    if (c == '\\' && open != Quoting::single) {
      ++at;
    } else if (open != Quoting::none) {
      if (c == (open == Quoting::twofold ? '"' : '\'')) open = Quoting::none;
    } else if (c == '\'') {
      open = start.substr(0, at).ends_with('$') ? Quoting::dollar : Quoting::single;
    } else if (c == '"') {
      open = Quoting::twofold;
    }
  }
  return open;
}

}  // namespace

bool is_comment_line(std::string_view line) { return starts_with_any(line, {"# ", "rem "}); }

bool is_build_file_line(std::string_view line) { return make_setting_or_call.search(line).has_value(); }

std::string variable_at(std::string_view before, std::string_view name, Shell shell) {
  if (shell == Shell::cmd) return fmt::format("%{}%", name);
  if (shell == Shell::powershell) return "";
  switch (open_quoting(before)) {
    case Quoting::single: return fmt::format("'\"${}\"'", name);
    case Quoting::dollar: return fmt::format("'\"${}\"$'", name);
    case Quoting::twofold: return fmt::format("${{{}}}", name);
    case Quoting::none: break;
  }
  return fmt::format("\"${}\"", name);
}

std::string with_bytes_escaped(std::string_view line, bool (*must_escape)(char)) {
  std::string result;
  for (std::size_t at = 0; at < line.size();) {
    if (line[at] != '\'') {
      const std::size_t size = line[at] == '\\' ? 2 : 1;
      result += line.substr(at, size);
      at += size;
      continue;
    }
    // shell_word never puts a quote mark inside a quotation of either kind.
    const std::string_view inner = single_quoted.capture(line.substr(at));
    const bool escapes_already = result.ends_with('$');
    const bool must_change = std::ranges::any_of(inner, must_escape);
    result += must_change && !escapes_already ? "$'" : "'";
    for (const char c : inner) {
      const bool escaped = must_change && (must_escape(c) || (c == '\\' && !escapes_already));
      result += escaped ? fmt::format("\\x{:02x}", static_cast<std::uint8_t>(c)) : std::string(1, c);
    }
    at += inner.size() + 2;
    if (at <= line.size()) result += '\'';
  }
  return result;
}

}  // namespace fprofdoctor::report
