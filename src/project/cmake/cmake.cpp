#include <algorithm>

#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "base/printable.hpp"
#include "base/shell.hpp"
#include "host/files.hpp"
#include "project/build_script.hpp"
#include "project/build_system.hpp"
#include "project/cmake/cache.hpp"
#include "project/cmake/lists.hpp"
#include "project/compile_commands.hpp"
#include "project/drive/script.hpp"
#include "project/ninja.hpp"
#include "project/recipe.hpp"
#include "project/shell/script.hpp"
#include "project/spelling.hpp"

namespace fprofdoctor::project {

namespace {

/// Fortran_FLAGS = -O2 -pg
const Pattern language_flags(R"(\w+_FLAGS =(.*))");

/// flags.make, for one target.
std::vector<BuildCommand> read_cmake_flags(std::string_view text) {
  std::vector<BuildCommand> commands;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const auto setting = language_flags.match(line);
    const std::optional<std::string> driver = setting ? driver_of_rule(line) : std::nullopt;
    if (driver) add_made_up_command(commands, Strings{*driver, "-c"} + split_command((*setting)[1]), number, no_file);
  }
  return commands;
}

BuildCommands read_cmake_file(const BuildFile& file) {
  if (file.name == "cmakelists.txt") return read_cmake_lists(file.text, file.lookup);
  if (file.name == "cmakecache.txt") return std::vector<BuildCommand>();
  if (file.name == "flags.make") return read_cmake_flags(file.text);
  if (file.name == "link.txt") return read_script(file.text, ScriptKind::sh, file.lookup);
  if (file.name.ends_with(".ninja")) return read_ninja_file(file.text, file.lookup);
  if (is_compile_commands(file.text) && contains(file.text, "CMakeFiles"))
    return read_compile_commands(file.text, file.lookup);
  return std::nullopt;
}

std::vector<Path> files_from_cmake(const Path& folder) {
  if (host::is_file(folder / "build.ninja")) return {folder / "build.ninja"};
  if (!host::is_file(folder / "CMakeCache.txt")) return {};
  std::vector<Path> files{folder / "CMakeCache.txt"};
  std::error_code error;
  std::size_t entries = 0;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end && ++entries < most_entries_searched; entry.increment(error)) {
    if (is_one_of(entry->path().filename().string(), {"link.txt", "flags.make"}) &&
        entry->path().parent_path().extension() == ".dir")
      files.push_back(entry->path());
  }
  return files;
}

std::string cmake_word(std::string_view word) {
  if (shell_word(word) == word) return std::string(word);
  std::string inner = printable(word);
  for (const std::string_view mark : {"\\", "\"", "$", ";"}) inner = replace_all(inner, mark, "\\" + std::string(mark));
  return '"' + inner + '"';
}

std::string cmake_words(const Strings& words) {
  Strings spelled;
  for (const std::string& word : words) spelled.push_back(cmake_word(word));
  return join(spelled);
}

/// BUILD_SHARED_LIBS alone is lost to a project that says SHARED.
Strings static_library_lines() {
  return {"function(add_library name)",
          "  set(BUILD_SHARED_LIBS OFF)",
          "  list(FIND ARGN IMPORTED imported)",
          "  if(imported EQUAL -1)",
          "    list(TRANSFORM ARGN REPLACE ^SHARED$ STATIC)",
          "  endif()",
          "  _add_library(${name} ${ARGN})",
          "endfunction()"};
}

Spelling cmake_lines(const BuildEdit& edit, const Recipe& recipe) {
  if (edit.links_own_libraries && !edit.archives_will_do) return doctors_build_lines(edit, recipe);
  if (!edit.compiler.empty()) {
    const std::string option =
        fmt::format("-DCMAKE_{}_COMPILER={}", by_language(recipe.language, "Fortran", "C", "CXX"), edit.compiler[0]);
    return {{shell_comment("A build folder keeps its compiler, so make a new one:", recipe.shell),
             command_text({"cmake", "-B", "build-profile", option}, recipe.shell)}};
  }
  // The link options reach the link whichever language's driver makes it, which CMAKE_Fortran_FLAGS does not.
  Strings lines{"# In the top CMakeLists.txt, straight after project(). Then build as usual."};
  Strings removed = edit.compile_remove;
  for (const std::string& flag : edit.link_remove) add_once(removed, flag);
  if (!removed.empty()) {
    lines += Strings{printable("# Delete " + join(removed) + " too wherever your own CMake files add it."),
                     "string(TOUPPER \"${CMAKE_BUILD_TYPE}\" build_type)", "foreach(kind Fortran C CXX EXE_LINKER)",
                     "  foreach(flags CMAKE_${kind}_FLAGS CMAKE_${kind}_FLAGS_${build_type})"};
    for (const std::string& flag : removed)
      lines.push_back(
          fmt::format("    string(REPLACE {} \" \" ${{flags}} \" ${{${{flags}}}} \")", cmake_word(" " + flag + " ")));
    lines += Strings{"  endforeach()", "endforeach()"};
  }
  if (!edit.compile_add.empty()) lines.push_back(fmt::format("add_compile_options({})", cmake_words(edit.compile_add)));
  if (const Strings added = edit.link_add + edit.link_keep; !added.empty())
    lines.push_back(fmt::format("add_link_options({})", cmake_words(added)));
  if (edit.links_own_libraries) lines += static_library_lines();
  return {lines, Spelling::Use::after_project_call, recipe.project ? recipe.project->top / "CMakeLists.txt" : ""};
}

/// On Windows, CMake would choose Visual Studio.
Strings generator_for(const Drive& drive) {
  const auto has = [&](std::string_view maker) { return std::ranges::count(drive.makers, maker) > 0; };
  const auto names_one = [](const std::string& word) { return word.starts_with("-G"); };
  if (drive.makers.empty() || std::ranges::any_of(drive.project.arguments, names_one)) return {};
  if (has("mingw32-make")) return {"-G", "MinGW Makefiles"};
  return {"-G", has("ninja") ? "Ninja" : "MSYS Makefiles"};
}

Strings drive_cmake(const Drive& drive) {
  const Project& project = drive.project;
  const Path inside = project.configured_inside();
  const std::string tree = inside.empty() ? std::string(build_folder) : inside.generic_string();
  Strings configure =
      Strings{"cmake", "-S", ".", "-B", tree} + (project.configured.empty() ? generator_for(drive) : Strings());
  Strings build = Strings{"cmake", "--build", tree} + project.jobs;
  for (auto word = project.arguments.begin(); word != project.arguments.end(); ++word) {
    if (is_one_of(*word, {"--config", "--target"}) && word + 1 != project.arguments.end()) {
      build += {*word, word[1]};
      ++word;
    } else {
      configure.push_back(*word);
    }
  }
  Strings lines{command_text(configure, drive.shell), command_text(build, drive.shell)};
  if (project.configured.empty()) return lines;
  Strings adopt{"cmake", "-DTREE=" + tree};
  if (inside.empty()) adopt.push_back("-DFROM=" + host::real_path(project.configured).generic_string());
  return tool_file_lines("adopt.cmake", lines_of_tool("adopt.cmake"), drive.shell) +
         Strings{fmt::format("{} -DTOOLS={} -P {}", command_text(adopt, drive.shell), tool_file("", drive.shell),
                             tool_file("adopt.cmake", drive.shell))} +
         lines;
}

}  // namespace

BuildSystem cmake_system() {
  return {.name = "cmake",
          .read = read_cmake_file,
          .spell = cmake_lines,
          .generated_files = files_from_cmake,
          .manifests = {"CMakeLists.txt"},
          .manifest_rank = 5,
          .configuration = cmake_configuration,
          .drive = drive_cmake,
          .release_arguments = "-DCMAKE_BUILD_TYPE=Release"};
}

}  // namespace fprofdoctor::project
