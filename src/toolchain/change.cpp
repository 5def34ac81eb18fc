#include "toolchain/change.hpp"

#include <algorithm>

namespace fprofdoctor::toolchain {

namespace {

void edit_flags(Strings& flags, const Change& change) {
  // A flag that is added again moves to the end, where it overrides its opposite.
  while (!change.words.empty()) {
    const auto found = std::ranges::search(flags, change.words);
    if (found.empty()) break;
    flags.erase(found.begin(), found.end());
  }
  if (change.kind == Change::Kind::add_flag) flags += change.words;
}

}  // namespace

Strings flags_changed(const Changes& changes, Change::Kind kind, Step step) {
  Strings flags;
  for (const Change& change : changes) {
    if (change.kind == kind && (change.step == step || change.step == Step::both)) flags += change.words;
  }
  return flags;
}

Strings edited_flags(Strings flags, const Changes& changes, Step step) {
  for (const Change& change : changes) {
    if (change.edits_flags() && (change.step == step || change.step == Step::both)) edit_flags(flags, change);
  }
  return flags;
}

}  // namespace fprofdoctor::toolchain
