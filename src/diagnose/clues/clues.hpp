// Text cannot be examined as a program can, so it gives clues. Three readers find them, the most direct first.
#pragma once

#include "diagnose/vocabulary.hpp"
#include "facts/clues.hpp"
#include "facts/setup.hpp"
#include "posts/pasted.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::diagnose {

void add_message_clues(const posts::Pasted& pasted, const project::BuildScript& script, Clues& clues);
void add_table_clues(const posts::Pasted& pasted, Clues& clues);
void add_command_clues(const posts::Pasted& pasted, const project::BuildScript& script, const Setup& setup,
                       Clues& clues);
/// Where a symptom has several causes that fit, ranks them. It comes last, since it weighs the other clues.
void rank_causes(const posts::Pasted& pasted, Clues& clues);

/// The first line that holds one of the phrases, quoted; empty if none does.
std::string line_with(std::string_view text, Choices phrases);

}  // namespace fprofdoctor::diagnose
