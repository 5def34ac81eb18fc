#include "formats/build_files.hpp"

namespace fprofdoctor {

namespace {

/// A rule, followed by a command that uses one of make's variables.
bool looks_like_makefile(std::string_view text) {
  bool after_rule = false;
  for (const std::string_view line : split_lines(text)) {
    if (!starts_with_any(line, {"\t", " "})) {
      after_rule = contains(line, ":");
    } else if (after_rule && starts_with_any(trim(line), {"$(", "${", "@$("})) {
      return true;
    }
  }
  return false;
}

}  // namespace

BuildScript read_build_file(const std::string& file, std::string_view text, const FileLookup& lookup) {
  const std::string name = lower(base_name(file));
  BuildScript script;
  if (name == "fpm.toml") {
    script = {read_fpm_manifest(text), "fpm", true};
  } else if (is_one_of(name, {"cmakelists.txt", "cmakecache.txt", "flags.make", "meson.build"})) {
    script = {name == "flags.make" ? read_cmake_flags(text) : std::vector<BuildCommand>(),
              name == "meson.build" ? "meson" : "cmake", true};
  } else if (name.ends_with(".ninja")) {
    script = {read_ninja_file(text, lookup), contains(text.substr(0, 400), "Meson") ? "meson" : "cmake", true};
  } else if (trim(text).starts_with('[') && contains(text, "\"directory\"")) {
    script = {read_compile_commands(text, lookup), contains(text, "CMakeFiles") ? "cmake" : "", true};
  } else if (starts_with_any(name, {"makefile", "gnumakefile"}) || ends_with_any(name, {".mk", ".mak"}) ||
             looks_like_makefile(text)) {
    script = {read_makefile(text, lookup), "make", true};
  } else if (ends_with_any(name, {".bat", ".cmd"}) || lower(text.substr(0, 9)) == "@echo off") {
    script = {read_script(text, ScriptKind::batch, lookup), "bat", true};
  } else if (name.ends_with(".sh") || name == "link.txt" || text.starts_with("#!")) {
    script = {read_script(text, ScriptKind::sh, lookup), name == "link.txt" ? "cmake" : "sh", true};
  } else {
    script = {read_script(text, ScriptKind::pasted, lookup), "", false};
  }
  for (BuildCommand& command : script.commands) command.file = file.empty() ? "the text" : file;
  return script;
}

}  // namespace fprofdoctor
