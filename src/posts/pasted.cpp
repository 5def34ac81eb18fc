#include "posts/pasted.hpp"

namespace fprofdoctor::posts {

Pasted read_pasted(std::string text, const project::BuildScript& script) {
  Pasted pasted{std::move(text)};
  pasted.flat = gprof::parse_pasted_table(pasted.text);
  const std::string said = lower(pasted.text);
  pasted.windows = script.system == "bat" || contains_any(said, {".exe", "mingw", "msys", "windows", "c:\\", "cygwin",
                                                                 "_mcount_private", "__gcc_deregister_frame"});
  pasted.macos = contains_any(said, {"macos", "mac os", "os x", "darwin", "symbol(s) not found", "dsymutil", "xcode"});
  // None of these is in gprof's own explanations.
  pasted.complains =
      contains_any(said, {"? ", "?\n", "wrong", "incorrect", "empty", "problem", "strange", "weird", "n't ", "not work",
                          "makes no sense", "help", "confus", "expected", "missing", "fails", "why "});
  return pasted;
}

}  // namespace fprofdoctor::posts
