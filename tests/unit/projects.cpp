#include <fstream>
#include "diagnose/needless_fixes.hpp"
#include "project/build_system.hpp"
#include "project/drive/first_error.hpp"

#include "host/files.hpp"
#include "host/scratch.hpp"
#include "project/drive/references.hpp"
#include "support.hpp"
#include "toolchain/producer.hpp"

namespace fprofdoctor::testing {

namespace {

/// "CL" if both steps have -pg, and "?" if only running could tell.
std::string steps_with_pg(const std::string& file, std::string_view text, const FileLookup& lookup = no_file) {
  const std::vector<BuildCommand> commands = read_build_file(file, text, lookup).commands;
  const auto has = [&](bool BuildCommand::* step) {
    return std::ranges::any_of(commands,
                               [&](const BuildCommand& command) { return command.*step && command.has_pg(); });
  };
  if (std::ranges::any_of(commands, &BuildCommand::uncertain)) return "?";
  return fmt::format("{}{}", has(&BuildCommand::compiles) ? "C" : "", has(&BuildCommand::links) ? "L" : "");
}

const std::string codeblocks_project = R"(<CodeBlocks_project_file><Project><Build><Target title="a">
<Compiler><Add option="-pg" /></Compiler></Target></Build>
<!-- <Linker><Add option="-pg" /></Linker> --><Unit filename="a.f90" /></Project></CodeBlocks_project_file>)";
const std::string editor_tasks = R"({"tasks": [ // a "remark"
{"command": "gcc", "args": ["-pg", "${file}", {"value": "-o"}, "http://a",],}]})";

}  // namespace

TEST_CASE("CMakeLists.txt says which steps get -pg") {
  const auto steps = [](const std::string& lines) {
    return steps_with_pg("CMakeLists.txt", "project(a C)\nadd_executable(a a.c)\n" + lines);
  };
  CHECK(steps("# add_compile_options(-pg)\n#[[\nadd_link_options(-pg)]]").empty());
  CHECK(steps("ADD_COMPILE_OPTIONS(-g # why\r\n -pg)") == "C");
  CHECK(steps("set(CMAKE_C_FLAGS \"${CMAKE_C_FLAGS} -pg\")") == "CL");
  CHECK(steps("list(APPEND mine -pg)\ntarget_link_options(a PRIVATE ${mine})") == "L");
  CHECK(steps("my_function(-pg)") == "?");
  CHECK(steps_with_pg("CMakeLists.txt", "project(a C)") == "?");
  const FileLookup lookup = [](const std::string& name) {
    return Path(name).generic_string() == "src/CMakeLists.txt"
               ? std::optional<std::string>("add_link_options(-pg)\nadd_library(b b.c)")
               : std::nullopt;
  };
  CHECK(steps_with_pg("CMakeLists.txt", "project(a C)\nadd_subdirectory(src)", lookup) == "L");
}

TEST_CASE("meson.build says which steps get -pg") {
  const auto steps = [](const std::string& lines) {
    return steps_with_pg("meson.build", "project('a', 'c')\n" + lines);
  };
  CHECK(steps("# add_project_arguments('-pg')").empty());
  CHECK(steps("mine = ['-pg']\nexecutable('a', 'a.c',\n c_args: mine)") == "C");
  CHECK(steps("add_project_arguments('-pg', language: 'c')\nadd_project_link_arguments('-pg', language: 'c')") == "CL");
}

TEST_CASE("editors' projects and nvcc lines say which steps get -pg") {
  CHECK(steps_with_pg("a.cbp", codeblocks_project) == "C");
  CHECK(steps_with_pg("tasks.json", editor_tasks) == "CL");
  CHECK(steps_with_pg("", "nvcc -Xcompiler -pg -c a.cu\nnvcc a.o -o a") == "C");
}

TEST_CASE("a listing is no part of the program, and a static pattern names real files") {
  const auto read = [](std::string_view text) { return read_build_file("Makefile", text, no_file).commands; };
  CHECK(std::ranges::all_of(
      read("CFLAGS = -pg\na: a.o\n\tcc -pg a.o -o a\na.lst: a.c\n\tcc -c -Wa,-al a.c >$@\nb:\n\tcc -S a.c\n"),
      &BuildCommand::has_pg));
  for (const BuildCommand& command :
       read("O := $(wildcard *.o)\na: $(O)\n\tcc $(O) -o a\n$(O): out/%.o: %.c\n\tcc -c $< -o $@\n"))
    CHECK(!contains(join(command.words), "-c files.o"));
}

TEST_CASE("damaged manifests give only commands that are in them") {
  Dice dice(15);
  for (const auto& [file, text] : std::map<std::string, std::string>{
           {"CMakeLists.txt", "project(a Fortran)\nset(F \"-pg\") # x\ninclude(b)\nadd_compile_options(${F})\n"},
           {"meson.build", "project('a', 'c')\nf = ['-pg'] # x\nsubdir('b')\nexecutable('a',\n link_args: f)\n"},
           {"a.cbp", codeblocks_project},
           {"tasks.json", editor_tasks}}) {
    for (int round = 0; round < 500; ++round) {
      const std::string damaged = dice.damaged(text);
      INFO(damaged);
      for (const BuildCommand& command : read_build_file(file, damaged, no_file).commands) {
        REQUIRE((command.compiles || command.links));
        REQUIRE(command.line <= split_lines(damaged).size() + 1);
        REQUIRE((!command.has_pg() || contains(damaged, "-pg")));
      }
    }
  }
}

TEST_CASE("the first real error is found among any other lines") {
  const Strings others{"gcc -Werror -c error.c\n",         "a.c:1:1: warning: error: unused\n",
                       "-- Looking for a.h - not found\n", "checking for yacc... not found\n",
                       "make[1]: *** [a.o] Error 1\n",     "collect2: error: ld returned 1\n"};
  Dice dice(16);
  for (int round = 0; round < 300; ++round) {
    const std::string error =
        dice.pick({"a.c:3:1: error: no", "ld: a.o: undefined reference to `b'",
                   "CMake Error at a:1 (b):", "make: mpif90: No such file or directory", "sh: 1: ifort: not found"});
    const std::string log = dice.text(others, 8) + error + "\n" + dice.text(others, 8) + "b.c:1:1: error: later\n";
    REQUIRE(first_error_in(log) == Strings{error});
    REQUIRE(first_error_in(dice.damaged(log)).size() <= 12);
  }
}

TEST_CASE("of a program's recorded flags, none that names a file is repeated") {
  CHECK(flags_to_repeat(split_words(
            "GNU Fortran2008 12.2.0 -mtune=generic -march=x86-64 -g -O3 -fdefault-real-8 -fplugin=a.so "
            "-fintrinsic-modules-path /a -fpre-include=/b.h -specs=c")) == Strings{"-O3", "-fdefault-real-8"});
}

TEST_CASE("a fix that would undo a better one gives way") {
  const auto finding = [](CheckId id, std::vector<Fix> fixes) {
    Finding result{.fixes = std::move(fixes)};
    result.id = id;
    return result;
  };
  std::vector<Finding> findings{
      finding(id::functions_inlined, {{"on", {add_flag("-fno-inline")}}}),
      finding(id::profiling_overhead, {{"off", {remove_flag("-fno-inline")}}, {"other", {remove_flag("-pg")}}}),
      finding(id::tail_calls, {{"off", {remove_flag("-fno-inline")}}})};
  drop_needless_fixes(findings, GivenFacts());
  CHECK(findings[0].fixes.at(0).summary == "on");
  CHECK(findings[1].fixes.at(0).summary == "other");
  CHECK(findings[2].fixes.at(0).changes.empty());
}

TEST_CASE("a pattern rule is quoted with a file for its stem") {
  const BuildScript script = read_build_file("Makefile", "%.o: %.c\n\tgcc -c $< -o $@\n", no_file);
  CHECK(join(script.commands.at(0).words) == "gcc -c file.c -o file.o");
}

TEST_CASE("paths that lead above a file are found in build files and includes, and nowhere else") {
  const ScratchFolder scratch;
  const Path folder = scratch.path() / "a" / "b";
  std::filesystem::create_directories(folder);
  const auto targets = [&](const char* name, const std::string& text) {
    std::ofstream(folder / name, std::ios::binary) << text;
    Strings found;
    for (const Reference& reference : references_in(folder / name, folder))
      found.push_back(reference.target.lexically_relative(scratch.path()).generic_string());
    return found;
  };
  CHECK(targets("Makefile", "CFLAGS = -I../u -L../../lib/\r\nvpath %.c ../v\n") == Strings{"a/u", "lib", "a/v"});
  CHECK(targets("make.inc", "TOP := ..\nall:\n\tcd x; cd ..\n\techo wait... x/../y\n") == Strings{"a"});
  CHECK(targets("CMakeLists.txt", "add_subdirectory(${CMAKE_SOURCE_DIR}/../c c)") == Strings{"a/c"});
  CHECK(targets("m.F90", "INCLUDE '../p.h'\nopen(1, file='../data')") == Strings{"a/p.h"});
  CHECK(targets("meson.build", "root = '../..'") == Strings{"."});
  CHECK(targets("CMakeLists.txt", "set(TOP \"${CMAKE_SOURCE_DIR}/..\")") == Strings{"a"});
  CHECK(targets("Makefile", "VPATH = ../donn\u00e9es") == Strings{"a/donn\u00e9es"});
  CHECK(targets("README", "see ../docs").empty());

  Dice dice(41);
  for (int round = 0; round < 200; ++round) {
    std::ofstream(folder / "Makefile") << dice.text({"../", "..", "/", "x", " ", "=", "-I", "$(", ")", "\n", "\xff"},
                                                    30);
    for (const Reference& reference : references_in(folder / "Makefile", folder)) {
      REQUIRE(reference.target == reference.target.lexically_normal());
      REQUIRE(is_within(folder, reference.climbed_to));
    }
  }
}

}  // namespace fprofdoctor::testing
