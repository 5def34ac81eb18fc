#include <algorithm>

#include "support.hpp"
#include "toolchain/fortran_modules.hpp"

namespace fprofdoctor::testing {

TEST_CASE("modules, submodules and uses are found, and nothing else") {
  const ModuleUse found = scan_modules(
      "MODULE A ! use no\r\n use, intrinsic :: iso_c_binding; use :: B, only: x => y\n use &\n & c\n module procedure "
      "p\n use = 3\nsubmodule (a:s) t\n");
  CHECK(found.defines == Strings{"a", "a:t"});
  CHECK(found.uses == Strings{"b", "c", "a:s"});
}

TEST_CASE("each file comes after the modules that it uses, and damage loses no file") {
  Dice dice(16);
  for (int round = 0; round < 300; ++round) {
    const std::size_t count = 1 + dice.below(8);
    std::vector<ModuleUse> files;
    std::vector<ModuleUse> damaged;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string source = fmt::format("module m{}\nuse m{}\nend module\n", i, i + 1 + dice.below(3));
      files.push_back(scan_modules(source));
      damaged.push_back(scan_modules(dice.damaged(source)));
    }
    Strings compiled;
    for (const std::size_t index : compile_order(files)) {
      REQUIRE((has_word(compiled, files[index].uses[0]) || std::stoul(files[index].uses[0].substr(1)) >= count));
      compiled.push_back(files[index].defines[0]);
    }
    REQUIRE(compiled.size() == count);
    REQUIRE(compile_order(damaged).size() == count);
  }
}

}  // namespace fprofdoctor::testing
