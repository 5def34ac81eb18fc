#pragma once

#include "base/pattern.hpp"
#include "toolchain/probe.hpp"

namespace fprofdoctor::posts {

/// A clause as phrases see it: " ^ there is no gmon.out $ ". It is in lower case, and of its punctuation only the
/// question mark, the percent sign and a colon at its end are left, as words.
std::string words_of(std::string_view clause);

/// An entry of terms.txt, which matches the words of a clause.
const Pattern& term(std::string_view name);
/// Null if there is no such entry.
const Pattern* find_term(std::string_view name);
inline bool has_term(std::string_view words, std::string_view name) { return term(name).search(words).has_value(); }

std::vector<toolchain::EmbeddedFile> term_files();

}  // namespace fprofdoctor::posts
