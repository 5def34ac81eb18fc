// fpm keeps no options. They are worked out from the commands of its last build.
#pragma once

#include "project/build_system.hpp"

namespace fprofdoctor::project {

struct FpmCommand {
  std::string compiler;
  Strings flags;  ///< Without those that fpm adds for its own folders and its manifest.
};

std::optional<FpmCommand> last_fpm_command(const Path& build, Language language);
/// The options that give these flags: --profile release where they hold all of gfortran's for it, and --flag.
Strings fpm_options_for(Strings flags);
std::optional<Configuration> fpm_configuration(const Path& folder);

}  // namespace fprofdoctor::project
