#include "render/snippets/spelling.hpp"
#include "support/printable.hpp"

namespace fprofdoctor {

namespace {

std::string cmake_word(std::string_view word) {
  if (shell_word(word) == word) return std::string(word);
  std::string inner = printable(word);
  for (const std::string_view mark : {"\\", "\"", "$", ";"}) inner = replace_all(inner, mark, "\\" + std::string(mark));
  return '"' + inner + '"';
}

std::string cmake_words(const Words& words) {
  Words spelled;
  for (const std::string& word : words) spelled.push_back(cmake_word(word));
  return join(spelled);
}

}  // namespace

Words cmake_lines(const BuildEdit& edit, const Recipe& recipe) {
  if (!edit.compiler.empty()) {
    const std::string option =
        fmt::format("-DCMAKE_{}_COMPILER={}", by_language(recipe.language, "Fortran", "C", "CXX"), edit.compiler[0]);
    return {shell_comment("A build folder keeps its compiler, so make a new one:", recipe.shell),
            command_text({"cmake", "-B", "build-profile", option}, recipe.shell)};
  }
  // The link options reach the link whichever language's driver makes it, which CMAKE_Fortran_FLAGS does not.
  Words lines{"# In the top CMakeLists.txt, straight after project(). Then build as usual."};
  Words removed = edit.compile_remove;
  for (const std::string& flag : edit.link_remove) add_once(removed, flag);
  if (!removed.empty()) {
    lines += Words{printable("# Delete " + join(removed) + " too wherever your own CMake files add it."),
                   "string(TOUPPER \"${CMAKE_BUILD_TYPE}\" build_type)", "foreach(kind Fortran C CXX EXE_LINKER)",
                   "  foreach(flags CMAKE_${kind}_FLAGS CMAKE_${kind}_FLAGS_${build_type})"};
    for (const std::string& flag : removed)
      lines.push_back(
          fmt::format("    string(REPLACE {} \" \" ${{flags}} \" ${{${{flags}}}} \")", cmake_word(" " + flag + " ")));
    lines += Words{"  endforeach()", "endforeach()"};
  }
  if (!edit.compile_add.empty()) lines.push_back(fmt::format("add_compile_options({})", cmake_words(edit.compile_add)));
  if (!edit.link_add.empty()) lines.push_back(fmt::format("add_link_options({})", cmake_words(edit.link_add)));
  return lines;
}

}  // namespace fprofdoctor
