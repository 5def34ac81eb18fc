#include "posts/pasted.hpp"
#include "base/pattern.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::posts {

namespace {

/// "gcc" is left out: people say it of every language.
const Pattern compiler_in_prose(
    R"((?:^|[\s(`])(gfortran|ifort|ifx|nvfortran|pgfortran|nagfor|flang|lfortran|g\+\+|clang\+\+|clang|icpc|icpx|icc|icx)(?:$|[\s,.)`]))");

std::optional<Pasted::Compiler> compiler_named_in(std::string_view said) {
  std::string name(compiler_in_prose.capture(said));
  if (name.empty() && !contains(said, "fortran") && contains_any(said, {"c++", "std::"})) name = "g++";
  const auto known = toolchain::parse_compiler_name(name);
  return known ? std::optional(Pasted::Compiler{name, known->language}) : std::nullopt;
}

}  // namespace

Pasted read_pasted(std::string text, const project::BuildScript& script) {
  Pasted pasted{std::move(text)};
  pasted.flat = gprof::parse_pasted_table(pasted.text);
  const std::string said = lower(pasted.text);
  pasted.windows = script.system == "bat" || contains_any(said, {".exe", "mingw", "msys", "windows", "c:\\", "cygwin",
                                                                 "_mcount_private", "__gcc_deregister_frame"});
  pasted.macos = contains_any(said, {"macos", "mac os", "os x", "darwin", "symbol(s) not found", "dsymutil", "xcode"});
  pasted.compiler = compiler_named_in(said);
  // None of these is in gprof's own explanations.
  pasted.complains =
      contains_any(said, {"? ", "?\n", "wrong", "incorrect", "empty", "problem", "strange", "weird", "n't ", "not work",
                          "makes no sense", "help", "confus", "expected", "missing", "fails", "why "});
  return pasted;
}

}  // namespace fprofdoctor::posts
