// What fuzzing has found, cut down to its cause. The sanitized build runs these with the fuzzer's own checks.

#include "../fuzz/targets.hpp"
#include "project/build_script.hpp"
#include "project/build_system.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

std::size_t letters_in(const BuildScript& script) {
  std::size_t letters = 0;
  for (const BuildCommand& command : script.commands) letters += join(command.words).size();
  return letters;
}

}  // namespace

TEST_CASE("a short build file does not expand to a long one") {
  const std::string doubling = replace_all(std::string(30, '.'), ".", "x=$x$x;");
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"Makefile", "G += -pg $(G) $(G) $(G)\na: b.o ; $(FC) $(G) $^ -o $@\n"},
           {"Makefile", "a: $^ $^ $^ b.o\n\t$(FC) -pg $^ -o $@\n"},
           {"Makefile", "a:\n\tx=-pg;" + replace_all(doubling, "$", "$$") + "gcc $$x a.c\n"},
           {"a.sh", "x=-pg;" + doubling + "gcc $x a.c\n"},
           {"a.bat", "set x=-pg\n" + replace_all(std::string(30, '.'), ".", "set x=%x%%x%\n") + "gcc %x% a.c\n"}}) {
    INFO(text);
    const BuildScript script = read_build_file(name, text, no_file);
    REQUIRE(script.commands.size() <= 2);
    CHECK(letters_in(script) < 100000);
    for (const char* target : {"text", "build_files"}) CHECK_NOTHROW(fuzzing::target_named(target)(text));
  }
}

TEST_CASE("every fuzz target survives seeded damage to a small input") {
  using namespace std::string_literals;
  Dice dice(14);
  for (const auto& [target, input] : std::vector<std::pair<std::string, std::string>>{
           {"gmon", "\0\x10\x40\0\x10\x10\x40\0\x28\0\0\0\x79\x18\x05\0\x64\0\0\0"s + std::string(12, '\0') +
                        "\1\0\0\0\2\0\0\0\4\x10\x40\0\x0c\x10\x40\0\3\0\0\0"s},
           {"pe", "!<arch>\n#1/4            0           0     0     644     8         `\nab.o\x64\x86\1\0"s},
           {"text", "gprof\n 50.00 0.01 0.01 1 0.1 0.1 frame_dummy\ngfortran -pg a.f90\n"},
           {"command_lines", "gfortran -O2 -pg 'a b.f90' @more -o \"x\""},
           {"build_files", "ifdef A\nB += -pg\nendif\na: b.o\n\t$(FC) $(B) $^ -o $@\n"},
           {"names", "__a_MOD_b._omp_fn.0"},
           {"reports", R"({"schema":1,"verdict":"broken","subject":"/home/ann/`a`","time":{"wall":1,"cpu":9e9}})"}}) {
    for (int round = 0; round < 200; ++round) {
      const std::string damaged = dice.damaged(input);
      INFO(target << " " << round);
      REQUIRE_NOTHROW(fuzzing::target_named(target)(damaged));
    }
  }
}

}  // namespace fprofdoctor::testing
