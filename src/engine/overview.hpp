// The top of a report: what was examined, and how far it got.
#pragma once

#include "engine/judge.hpp"

namespace fprofdoctor {

std::string subject_of(const Facts& facts);
std::vector<Stage> stages_of(const Facts& facts, const Judgement& judgement);

}  // namespace fprofdoctor
