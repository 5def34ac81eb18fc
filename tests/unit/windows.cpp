#include "base/shell.hpp"
#include "support.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::testing {

TEST_CASE("a Windows command line keeps quotes and final backslashes") {
  CHECK(windows_command_line({"gcc", R"(C:\Program Files\)", R"(a\"b)", "", "a\tb"}) ==
        "gcc \"C:\\Program Files\\\\\" \"a\\\\\\\"b\" \"\" \"a\tb\"");
  CHECK(batch_command_line({R"(C:\a b\fc.bat)", "-Wl,-s"}) == R"(cmd.exe /d /s /c ""C:\a b\fc.bat" "-Wl,-s"")");
  CHECK(command_text({R"(C:\a b\gcc)", "-Wl,-s", "it's $x"}, Shell::powershell) ==
        R"(& 'C:\a b\gcc' '-Wl,-s' 'it''s $x')");
  CHECK(shell_word("50% & more", Shell::cmd) == "\"50%% & more\"");
}

TEST_CASE("distributions are told apart") {
  CHECK(distribution_of("--prefix=/ucrt64 --with-pkgversion='Rev3, Built by MSYS2 project'", R"(D:\x\bin\gcc.exe)") ==
        "MSYS2 UCRT64");
  CHECK(distribution_of("GNU gprof (GNU Binutils) 2.42", R"(C:\msys64\mingw64\bin\gprof.exe)") == "MSYS2 MINGW64");
  CHECK(distribution_of("Target: x86_64-pc-cygwin", "") == "Cygwin");
  CHECK(distribution_of("gcc (MinGW-W64 x86_64-ucrt-posix-seh, built by Brecht Sanders) 13.2.0", "") == "WinLibs");
  CHECK(distribution_of("built by Brecht Sanders", R"(C:\Strawberry\c\bin\gcc.exe)") == "Strawberry Perl");
  CHECK(distribution_of("--prefix=/w64devkit --with-sysroot=/w64devkit", "") == "w64devkit");
  CHECK(distribution_of("gcc version 10.3.0 (tdm64-1)", "") == "TDM-GCC");
  CHECK(distribution_of("--prefix=/home/gfortran/gcc-home/binary", "") == "Equation");
  CHECK(distribution_of("gcc version 12.3.0 (GCC)", R"(C:\rtools43\x86_64-w64-mingw32.static.posix\bin\gcc.exe)") ==
        "Rtools");
  CHECK(distribution_of("gcc version 14.2.0 (conda-forge gcc 14.2.0-1)", "") == "conda");
  CHECK(distribution_of("gcc version 12.2.0 (GCC)", R"(C:\gcc\bin\gcc.exe)").empty());
}

}  // namespace fprofdoctor::testing
