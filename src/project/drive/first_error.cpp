#include "project/drive/first_error.hpp"

#include <algorithm>

#include "base/pattern.hpp"

namespace fprofdoctor::project {

namespace {

/// "a.c:3:1: error: ...", "Fatal Error: ...", "CMake Error at", "undefined reference to", "sh: 1: mpif90: not found"
const Pattern real_error(
    R"((?i)(?:^|[\s:<])(?:error(?: #\d+| at .*| in .*|\(\d+\))?[:>]|undefined reference|multiple definition|cannot find -l)"
    R"(|(?:command )?not found$|no such file or directory$|no rule to make|\*\*\* [^\[].* stop\.$|no space left|permission denied$))");
/// What only passes an error on, is the program's own source, or is the answer to a test
const Pattern no_error(
    R"((?i)^collect2:|^make.*: \*\*\* \[|^ninja: build stopped|^ *\d+ \||^-- |^checking |^fatal: not a git|warning|^rm: |: git: )");
/// main.f90:12:7:
const Pattern fortran_place(R"(\S+:\d+:\d+:)");

Strings error_at(const std::vector<std::string_view>& lines, std::size_t at) {
  std::size_t start = at;
  // gfortran names the place first, and shows the line, or two of them.
  const std::size_t farthest = contains(lines[at], "at (2)") ? 8 : 5;
  for (std::size_t back = 1; back <= std::min(at, farthest); ++back) {
    if (fortran_place.match(lines[at - back]) || (back == 1 && contains(lines[at - 1], ": in function ")))
      start = at - back;
  }
  std::size_t end = at + 1;
  while (end < std::min(lines.size(), at + 6) && (lines[end].starts_with(' ') || lines[end].empty())) ++end;
  // A short report shows only the first lines, so the place and the message share one.
  Strings shown = first_lines(start == at ? std::string(lines[at]) : fmt::format("{} {}", lines[start], lines[at]), 1);
  for (std::size_t i = start + 1; i < end; ++i) shown += first_lines(i == at ? "" : lines[i], 1);
  return shown;
}

/// 'Type "make heat"', "  make <name> CLASS=<class>"
const Pattern names_a_target(R"((?:^\s+|["'`]|(?i:type|run|use|usage|try):? )make [\w<\[{])");

}  // namespace

Strings first_error_in(std::string_view log) {
  std::vector<std::string_view> lines = split_lines(log);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (real_error.search(lines[i]) && !no_error.search(lines[i])) return error_at(lines, i);
  }
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  Strings last;
  for (std::size_t i = lines.size() - std::min<std::size_t>(lines.size(), 4); i < lines.size(); ++i)
    last += first_lines(lines[i], 1);
  return last;
}

Strings usage_in(std::string_view log) {
  Strings lines;
  for (const std::string_view line : split_lines(log)) {
    if (lines.size() < 3 && line.size() < 200 && names_a_target.search(line)) lines.emplace_back(trim(line));
  }
  return lines;
}

}  // namespace fprofdoctor::project
