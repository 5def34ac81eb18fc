#include "base/printable.hpp"
#include "base/shell.hpp"
#include "project/build_system.hpp"
#include "project/recipe.hpp"
#include "project/snippet.hpp"
#include "report/forum/mail_wrapping.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

const Strings hostile_pieces{"`echo no`", "$(echo no)", "@all", "\n", "\x1b[2J", " ", "'",
                             "\"",        "\\",         ";",    "%",  "word",    "ö"};

std::string snippet_with(const std::string& name, const std::string& build_system, Shell shell) {
  const Changes changes{add_flag(name),    remove_flag("-s" + name), path_first(name),      set_variable("A", name),
                        use_gprof({name}), use_executable(name),     {Change::Kind::repair}};
  const Recipe recipe{.compiler = {name},
                      .sample_build = {{name}},
                      .sample_run = {name},
                      .gprof = {name},
                      .executable = name,
                      .profiles = {name},
                      .build_system = build_system,
                      .shell = shell,
                      .place = name};
  return snippet_of(changes, recipe) + "\n" + snippet_of({use_compiler({name})}, recipe);
}

}  // namespace

TEST_CASE("no name adds a line or a control character to a snippet") {
  Dice dice(12);
  for (const std::string& build_system : build_system_names()) {
    for (const Shell shell : {Shell::sh, Shell::cmd, Shell::powershell}) {
      const std::size_t lines = split_lines(snippet_with("plain", build_system, shell)).size();
      for (int round = 0; round < 30; ++round) {
        const std::string snippet = snippet_with("a" + dice.text(hostile_pieces, 8), build_system, shell);
        INFO(snippet);
        REQUIRE(split_lines(snippet).size() == lines);
        REQUIRE(!contains(snippet, "\x1b"));
      }
    }
  }
}

TEST_CASE("a long line is wrapped in its own language") {
  CHECK(wrapped_for_pasting(R"(gcc -pg "C:\a b\" c.o -o app.exe)", Shell::cmd, 20) ==
        Strings{R"(gcc -pg "C:\a b\" ^)", "  c.o -o app.exe"});
  CHECK(wrapped_for_pasting("gcc -pg 'a b' c.o", Shell::powershell, 12) == Strings{"gcc -pg `", "  'a b' `", "  c.o"});
  CHECK(wrapped_for_pasting("override FC += -pg -g", Shell::cmd, 20) == Strings{"override FC += -pg \\", "  -g"});
  CHECK(wrapped_for_pasting("add_options(-pg -static)", Shell::sh, 20) == Strings{"add_options(-pg", "  -static)"});
  CHECK(wrapped_for_pasting("rem one two three", Shell::cmd, 12) == Strings{"rem one two", "rem three"});
}

#ifndef _WIN32
TEST_CASE("a real shell reads a wrapped command as the whole one, or as a comment") {
  Dice dice(13);
  std::string script;
  std::string expected;
  for (int round = 0; round < 300; ++round) {
    Strings words;
    for (int count = 0; count < 6; ++count) words.push_back(dice.text(hostile_pieces, 7));
    const Strings lines = wrapped_for_pasting("printf '%s|' " + command_text(words), Shell::sh, 60);
    for (const std::string& line : lines) REQUIRE((line.size() <= 60 && ascii_only(line) == line));
    script += join(lines, "\n") + "\n";
    if (!lines[0].starts_with('#')) expected += join(words, "|") + "|";
  }
  REQUIRE(expected.size() > 10000);
  CHECK(output_of({"bash", "-c", script}) == expected);
}
#endif

}  // namespace fprofdoctor::testing
