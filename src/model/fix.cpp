#include "model/fix.hpp"

#include <algorithm>

namespace fprofdoctor {

namespace {

void edit_flags(Words& flags, const Change& change) {
  // A flag that is added again moves to the end, where it overrides its opposite.
  while (!change.words.empty()) {
    const auto found = std::ranges::search(flags, change.words);
    if (found.empty()) break;
    flags.erase(found.begin(), found.end());
  }
  if (change.kind == Change::Kind::add_flag) flags += change.words;
}

}  // namespace

Words flags_changed(const Changes& changes, Change::Kind kind, Step step) {
  Words flags;
  for (const Change& change : changes) {
    if (change.kind == kind && (change.step == step || change.step == Step::both)) flags += change.words;
  }
  return flags;
}

Setup with_changes(Setup setup, const Changes& changes) {
  using enum Change::Kind;
  for (const Change& change : changes) {
    switch (change.kind) {
      case add_flag:
      case remove_flag:
        if (change.step != Step::link) edit_flags(setup.compile_flags, change);
        if (change.step != Step::compile) edit_flags(setup.link_flags, change);
        break;
      case set_variable: setup.variables[change.words.at(0)] = change.words.at(1); break;
      case path_first: setup.path_first.emplace(setup.path_first.begin(), change.words.at(0)); break;
      case use_compiler: setup.compiler = change.words; break;
      case use_gprof: setup.gprof = change.words; break;
      case use_executable:
        setup.executable = change.words.at(0);
        setup.launcher.clear();
        break;
      case use_profiler:
        setup.profiler = change.words.at(0);
        std::erase(setup.compile_flags, "-pg");
        std::erase(setup.link_flags, "-pg");
        break;
      case repair:
      case show_profile:
      case run_command:
      case paste: break;
    }
  }
  return setup;
}

}  // namespace fprofdoctor
