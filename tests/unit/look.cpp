#include "project/look/look.hpp"

#include <fstream>

#include "host/files.hpp"
#include "host/scratch.hpp"
#include "project/fpm/last_build.hpp"
#include "project/meson/configuration.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

/// A copy in own/model, and beside it a folder of the user's.
struct LookedAt {
  ScratchFolder scratch;
  Path root = real_path(scratch.path());
  Path top = root / "own" / "model";

  LookedAt() {
    std::filesystem::create_directories(top);
    std::filesystem::create_directories(root / "mine");
  }
  void put(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((top / name).parent_path());
    std::ofstream(top / name, std::ios::binary) << replace_all(text, "@MINE", (root / "mine").string());
  }
  [[nodiscard]] std::string writes(const std::string& command) const {
    Strings names;
    for (const Write& write : look_at_build(command, top, root / "own", Environment::current()).writes_outside)
      add_once(names, write.path.lexically_relative(root).generic_string());
    return join(names);
  }
};

const std::string makefile_with_ways_out =
    "BIN := @MINE\nall: app\napp: a.o\n\tcc -I@MINE/include a.o -o $(BIN)/app\n\tcp @MINE/in.dat .\n"
    "install:\n\tcp app @MINE/installed\n";

}  // namespace

TEST_CASE("a look finds what a Makefile writes outside, and not what it reads or never comes to") {
  const LookedAt copy;
  copy.put("Makefile", makefile_with_ways_out);
  CHECK(copy.writes("make") == "mine/app");
  CHECK(copy.writes("make BIN=.").empty());
  CHECK(contains(copy.writes("make install"), "mine/installed"));
  copy.put("Makefile", "all:\n\t$(MAKE) -C lib\n");
  copy.put("lib/Makefile", "all:\n\tcd ../../../mine && rm -f old.dat\n\techo done >/dev/null\n");
  CHECK(copy.writes("make") == "mine/old.dat");
}

TEST_CASE("a look works out make's functions, templates and loops") {
  const LookedAt copy;
  const auto writes = [&](const std::string& text) {
    copy.put("Makefile", "D = @MINE\nS = a.c\n" + text);
    return copy.writes("make");
  };
  for (const std::string objects : {"$(addprefix $(D)/,a.o)", "$(patsubst %.c,$(D)/%.o,$(S))", "$(S:%.c=$(D)/%.o)",
                                    "$(foreach s,$(S),$(dir $(D)/x)$(basename $s).o)", "$(shell echo $(D))/a.o"})
    CHECK(writes("O = " + objects + "\nall: $(O)\n$(O):\n\tcc -c a.c -o $@\n") == "mine/a.o");
  CHECK(writes("all:\n\tcc -c a.c -o $(patsubst $(D)/%.c,%.o,$(D)/a.c)\n").empty());
  CHECK(writes("$(file >$(D)/a.o,x)\n") == "mine/a.o");
  CHECK(writes("define tidy\nrm $(1)/a.o\nendef\nall:\n\t$(call tidy,$(D))\n") == "mine/a.o");
  CHECK(writes("define rule\n$(1):\n\ttouch $$@\nendef\n$(eval $(call rule,$(D)/a.o))\n") == "mine/a.o");
  CHECK(writes("all:\n\tfor d in . $(D); do rm $$d/a.o; done\n") == "mine/a.o");
  CHECK(writes("ifeq ($(shell hostname),big)\nO = $(D)/a.o\nelse\nO = a.o\nendif\nall:\n\trm $(O)\n") == "mine/a.o");
}

TEST_CASE("a look finds the paths in the scripts and helper programs that a build runs") {
  const LookedAt copy;
  copy.put("tables.py", "open('@MINE/tables.inc', 'w')\n");
  copy.put("tidy.c", "int main(void) { return remove(\"@MINE/old.dat\"); }\n");
  copy.put("main.c", "int main(void) { return remove(\"@MINE/result.dat\"); }\n");
  CHECK(copy.writes("python3 tables.py") == "mine/tables.inc");
  CHECK(copy.writes("cc main.c -o main; cc tidy.c -o tidy; ./tidy") == "mine/old.dat");
}

TEST_CASE("a look finds what CMake and Meson write outside") {
  const LookedAt copy;
  copy.put("CMakeLists.txt", "project(a C)\nset(CMAKE_RUNTIME_OUTPUT_DIRECTORY @MINE)\ninclude_directories(@MINE/h)\n");
  CHECK(copy.writes("cmake -S . -B b") == "mine");
  copy.put("meson.build", "project('a', 'c')\nrun_command('cp', 'a.c', '@MINE/a.c')\n");
  CHECK(copy.writes("meson setup b") == "mine/a.c");
}

TEST_CASE("a look at damaged build files names nothing inside the copy") {
  const LookedAt copy;
  Dice dice(51);
  for (int round = 0; round < 200; ++round) {
    copy.put("Makefile",
             dice.damaged(
                 makefile_with_ways_out +
                 "a.o:\n\tsh step.sh; $(MAKE) -C . a.o\n"
                 "define f\n$(call f,$(1:.c=.o) $(if $1,$(dir $1)))\nendef\n$(eval $(foreach x,a b,$(call f,$x)))\n"));
    copy.put("step.sh", dice.damaged("D=@MINE\nfor f in a b; do mv $f \"$D\"; done >log 2>&1\n. ./step.sh\n"));
    copy.put("CMakeLists.txt", dice.damaged("set(D @MINE)\nfile(WRITE ${D}/a \"b\")\nadd_subdirectory(.)\n"));
    copy.put("meson.build", dice.damaged("d = '@MINE'\nrun_command('rm', d / 'a')\nsubdir('.')\n"));
    REQUIRE(!contains(" " + copy.writes("make; cmake -S . -B b; meson setup c"), " own/"));
  }
}

TEST_CASE("a configured folder that is damaged gives no empty option") {
  const LookedAt copy;
  const std::string options = "[options]\nbuildtype = release\n\n[properties]\nnative_file = ['a.ini']\n";
  const std::string commands =
      R"([{"directory": ".", "file": "a.f90", "arguments": ["gfortran", "-c", "a.f90", "-O1", "-J", "build/gfortran_0123456789ABCDEF"]}])";
  copy.put("build/meson-info/meson-info.json", R"({"directories": {"source": "@MINE"}})");
  copy.put("build/meson-private/cmd_line.txt", options);
  copy.put("build/compile_commands.json", commands);
  CHECK(has_word(meson_configuration(copy.top / "build").value().arguments, "-Dbuildtype=release"));
  CHECK(last_fpm_command(copy.top / "build", Language::fortran).value().flags == Strings{"-O1"});
  Dice dice(52);
  for (int round = 0; round < 200; ++round) {
    copy.put("build/meson-private/cmd_line.txt", dice.damaged(options));
    copy.put("build/compile_commands.json", dice.damaged(commands));
    for (const auto& kept : {meson_configuration(copy.top / "build"), fpm_configuration(copy.top / "build")})
      REQUIRE((!kept || kept->arguments.empty() || kept->arguments[0].starts_with('-')));
  }
}

}  // namespace fprofdoctor::testing
