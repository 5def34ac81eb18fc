// The top of a report: what was examined, and how far it got.
#pragma once

#include "diagnose/judge.hpp"
#include "findings/report.hpp"

namespace fprofdoctor::diagnose {

std::string subject_of(const Facts& facts);
std::vector<Stage> stages_of(const Facts& facts, const Judgement& judgement);

}  // namespace fprofdoctor::diagnose
