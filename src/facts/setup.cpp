#include "facts/setup.hpp"

#include <algorithm>

namespace fprofdoctor::facts {

Setup with_changes(Setup setup, const Changes& changes) {
  using Kind = Change::Kind;
  for (const Change& change : changes) {
    switch (change.kind) {
      case Kind::add_flag:
      case Kind::remove_flag:
        setup.compile_flags = toolchain::edited_flags(std::move(setup.compile_flags), {change}, Step::compile);
        setup.link_flags = toolchain::edited_flags(std::move(setup.link_flags), {change}, Step::link);
        break;
      case Kind::set_variable: setup.variables[change.words.at(0)] = change.words.at(1); break;
      case Kind::path_first: setup.path_first.emplace(setup.path_first.begin(), change.words.at(0)); break;
      case Kind::use_compiler: setup.compiler = change.words; break;
      case Kind::use_gprof: setup.gprof = change.words; break;
      case Kind::use_executable:
        setup.executable = change.words.at(0);
        setup.launcher.clear();
        break;
      case Kind::use_profiler:
        setup.profiler = change.words.at(0);
        std::erase(setup.compile_flags, "-pg");
        std::erase(setup.link_flags, "-pg");
        break;
      case Kind::link_own_libraries:
      case Kind::repair:
      case Kind::show_profile:
      case Kind::run_command:
      case Kind::paste: break;
    }
  }
  return setup;
}

}  // namespace fprofdoctor::facts
