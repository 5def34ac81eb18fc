#include "render/snippets/spelling.hpp"

namespace fprofdoctor {

Words fpm_lines(const BuildEdit& edit, const Recipe& recipe) {
  // --flag replaces FPM_FFLAGS, so it holds every flag. It reaches the link too, but not C or C++ files.
  const Words& flags = edit.result.compile_flags;
  Words for_c;
  for (const std::string& flag : flags) {
    if (starts_with_any(flag,
                        {"-O", "-g", "-pg", "-m", "-fno-inline", "-fno-ipa", "-fno-omit", "-fno-optimize", "-fno-plt"}))
      for_c.push_back(flag);
  }
  Words for_link;
  for (const std::string& flag : edit.result.link_flags) {
    if (!has_word(flags, flag)) for_link.push_back(flag);
  }
  // A profile's flags come after the user's and would override them, so none is named.
  Words command{"fpm", "build", "--flag", join(flags), "--c-flag", join(for_c), "--cxx-flag", join(for_c)};
  if (!for_link.empty()) command += Words{"--link-flag", join(for_link)};
  if (!edit.compiler.empty()) command += Words{"--compiler", edit.compiler[0]};
  return {
      shell_comment(
          "fpm does not link again when only link flags change, hence the clean. Give \"fpm run\" the same options.",
          recipe.shell),
      "fpm clean --skip", command_text(command, recipe.shell)};
}

}  // namespace fprofdoctor
