#pragma once

#include "engine/examine.hpp"
#include "engine/judge.hpp"

namespace fprofdoctor {

/// Says what the verdict speaks of and what would settle the rest, and takes back a "healthy" that was not earned.
void add_scope(Report& report, const Investigation& facts, const ExamineOptions& options);

}  // namespace fprofdoctor
