#pragma once

#include <cstdint>

#include "base/text.hpp"

namespace fprofdoctor::inline base {

enum class Shell : std::uint8_t { sh, cmd, powershell };

/// Splits as that shell would, with quotes and without any expansion. An open quote runs to the end.
Strings split_command(std::string_view line, Shell shell = Shell::sh);

/// One word, such that the shell passes it on unchanged and runs nothing in it.
std::string shell_word(std::string_view word, Shell shell = Shell::sh);
/// A file's name in a form that no tool takes for an option or for a file of options.
std::string file_argument(const std::string& file);

std::string command_text(const Strings& words, Shell shell = Shell::sh);

/// The one string from which a Windows program's C library gets these words back.
std::string windows_command_line(const Strings& words);
/// The same for a batch file, which only cmd.exe can start.
std::string batch_command_line(const Strings& words);

}  // namespace fprofdoctor::inline base
