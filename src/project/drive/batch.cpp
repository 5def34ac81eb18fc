#include "project/drive/batch.hpp"

namespace fprofdoctor::project {

namespace {

/// A wrapper would have to be an .exe for every build tool to find it. So the compilers are told through variables.
Strings flag_lines(const Drive& drive) {
  const bool for_gprof = drive.aim == Aim::gprof;
  const std::string flags = join(added_flags(drive));
  Strings lines{"rem GCC reads this specs file, and so every call of it gets the flags, whatever the build files say."};
  // Without its own specs among them, it no longer knows -march=native.
  lines += {R"(if exist "%tools%\specs" del "%tools%\specs")", R"(gcc -dumpspecs >"%tools%\specs" 2>nul)"};
  const Strings added = batch_lines_that_write(
      tool_file("specs", Shell::cmd),
      {"*self_spec:", fmt::format("+ %<s {}{}", for_gprof ? "%<fomit-frame-pointer " : "", flags), ""});
  lines += Strings{">" + added[0]} + Strings(added.begin() + 1, added.end());
  if (for_gprof) {
    lines +=
        {"rem gprof cannot follow a program that Windows moves. An old linker neither knows this flag nor needs it.",
         "ld --disable-dynamicbase --version >nul 2>&1"};
    for (const std::string_view text : {" *link:", " + --disable-dynamicbase", "."})
      lines.push_back(fmt::format(R"(if not errorlevel 1 echo{}>>"%tools%\specs")", text));
  }
  return lines + tool_file_lines("strip.bat", {"@exit /b 0"}, Shell::cmd) +
         Strings{R"(set "LIBRARY_PATH=%tools%;%LIBRARY_PATH%")", R"(set "PATH=%tools%;%PATH%")",
                 R"(set "CCACHE_DISABLE=1")",
                 fmt::format(R"(set "CCC_OVERRIDE_OPTIONS=# x-s +{}")", replace_all(flags, " ", " +"))};
}

}  // namespace

Strings batch_lines_that_write(std::string_view quoted_name, const Strings& content) {
  Strings lines;
  for (std::string text : content) {
    for (const std::string_view mark : {"^", "&", "|", "<", ">", "(", ")"})
      text = replace_all(text, mark, fmt::format("^{}", mark));
    lines.push_back(fmt::format("{}{} echo{}{}", lines.empty() ? ">" : ">>", quoted_name, text.empty() ? "." : " ",
                                replace_all(text, "%", "%%")));
  }
  return lines;
}

std::string batch_file_for(const Drive& drive) {
  Strings lines{
      "@echo off", "rem Run this as a .bat file, in the top folder of a copy of the project that has no objects.",
      "setlocal", fmt::format(R"(set "tools=%CD%\{}")", tools_folder), R"(if not exist "%tools%" mkdir "%tools%")"};
  if (!std::ranges::all_of(join(drive.project.arguments), [](unsigned char c) { return c < 0x80; }))
    lines.emplace_back("chcp 65001 >nul");
  if (drive.aim != Aim::as_usual) lines += flag_lines(drive);
  for (const std::string& variable : drive.project.variables)
    lines.push_back(fmt::format(R"(set "{}")", replace_all(replace_all(variable, "%", "%%"), "\"", "")));
  for (const std::string& line : build_system_named(drive.project.system).drive(drive)) {
    lines.push_back(line);
    if (!line.starts_with('>')) lines.emplace_back("if errorlevel 1 exit /b 1");
  }
  return join(lines, "\n") + "\n";
}

}  // namespace fprofdoctor::project
