#include "base/printable.hpp"
#include "base/shell.hpp"
#include "gprof/flat_table.hpp"
#include "support.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::testing {

namespace {
const Strings awkward_pieces{"a", "-O2", " ", "\t", "'", "\"", "\\", "$", "`", "%", "é", "(", "*", ";"};
}

TEST_CASE("quoting and splitting undo each other") {
  Dice dice(5);
  for (int round = 0; round < 2000; ++round) {
    Strings words;
    for (std::size_t count = dice.below(4); count > 0; --count)
      words.push_back(replace_all(dice.text(awkward_pieces, 6), "\t", " "));
    REQUIRE(split_command(command_text(words)) == words);
  }
  CHECK(split_command(R"(C:\gcc\bin\gfortran "my file.f90" it's)", Shell::cmd) ==
        Strings{R"(C:\gcc\bin\gfortran)", "my file.f90", "it's"});
}

#ifndef _WIN32
TEST_CASE("a real shell passes quoted words on unchanged") {
  Dice dice(6);
  Strings words;
  for (int count = 0; count < 300; ++count)
    words.push_back(dice.text(awkward_pieces + Strings{"\n", "\x1b", "$(echo x)", "\xff"}, 6));
  CHECK(output_of({"bash", "-c", "printf '%s|' " + command_text(words)}) == join(words, "|") + "|");
}
#endif

TEST_CASE("later flags override earlier ones") {
  CHECK(optimisation_level({"-O3", "-g", "-O"}) == "-O1");
  CHECK(!optimisation_level({"-Output"}));
  CHECK(allows_inlining({"-fno-inline", "-finline"}, "-O2"));
  CHECK(allows_inlining({"-fno-inline-functions"}, "-O2"));
  CHECK(!allows_inlining({"-fno-inline"}, "-O2"));
  CHECK(strips_symbols("-Wl,-O1,--strip-all"));
  CHECK(!strips_symbols("-static"));
}

TEST_CASE("tools are known by what they say") {
  CHECK(version_in("GNU Fortran (Debian 12.2.0-14+deb12u1) 12.2.0") == "12.2.0");
  CHECK(version_in("gcc.exe (Rev3, Built by MSYS2 project) 13.2.0") == "13.2.0");
  CHECK(version_in("GNU Fortran (GCC) 12-win32") == "12");
  CHECK(version_in("Debian flang version 22.1.8 (1~deb12u1)") == "22.1.8");
  CHECK(version_in("GNU gprof version 2.30-123.el8") == "2.30");
  CHECK(banner_of("\nnvfortran 23.5-0 64-bit target\n") == "nvfortran 23.5-0 64-bit target");
  CHECK(family_of("ifx (IFX) 2026.2.0 20261001") == Family::intel);
  CHECK(language_in("LFortran version: 0.60.0") == Language::fortran);
  CHECK(parse_compiler_name("x86_64-w64-mingw32-g++-posix")->prefix == "x86_64-w64-mingw32-");
  for (const char* other : {"gcc-ar-12", "clang-format", "c89-gcc", "winegcc"}) CHECK(!parse_compiler_name(other));
  CHECK(!is_gprof_name("gprofng"));
}

TEST_CASE("rows of a flat profile read back, however the columns are spaced") {
  Dice dice(7);
  for (int round = 0; round < 500; ++round) {
    const std::string name =
        dice.pick({"heavy_", "f(int, char const*)", "inner.0", "main (a.c:12 @ 11a9)", "operator() 3"});
    const std::uint64_t calls = dice.chance(3) ? 0 : dice.below(100000000000);
    const std::string gap(1 + dice.below(4), ' ');
    const std::string counted_columns = calls == 0 ? "" : fmt::format("{1}{0}0.50{0}1.00{0}", gap, calls);
    const std::string text =
        fmt::format(" time   seconds   seconds    calls  ms/call  ms/call  name\n{0}75.25{0}3.10{0}2.10{0}{1}{2}\r\n",
                    gap, counted_columns, name);
    const FlatTable flat = parse_flat_table(text);
    REQUIRE(flat.has_headings);
    REQUIRE(flat.rows.size() == 1);
    REQUIRE(flat.rows[0].name == name);
    REQUIRE(flat.rows[0].calls.value_or(0) == calls);
    REQUIRE(flat.rows[0].percent == 75.25);
    REQUIRE(parse_flat_table(dice.damaged(text)).rows.size() <= 1);
  }
}

TEST_CASE("printable text holds no control character, and is left alone the second time") {
  const std::string right_to_left{'\xe2', '\x80', '\xae'};
  Dice dice(8);
  for (int round = 0; round < 2000; ++round) {
    const std::string shown =
        printable(dice.damaged(dice.text({"é", "\x1b[2J", "\n", "\u009b", right_to_left, "名", "a"}, 8)));
    REQUIRE(!contains_any(shown, {"\x1b", "\n", "\u009b", right_to_left}));
    REQUIRE(printable(shown) == shown);
  }
  CHECK(ascii_only("é名") == "\\u00e9\\u540d");
}

}  // namespace fprofdoctor::testing
