#pragma once

#include <set>

#include "diagnose/vocabulary.hpp"
#include "facts/facts.hpp"
#include "findings/report.hpp"
#include "project/recipe.hpp"

namespace fprofdoctor::diagnose {

/// Puts the causes that answer the user's complaint first. Where there are none, adds at most three candidates, best
/// first, each with its test. The findings must be in reading order.
void triage(Report& report, const Facts& facts, const project::Recipe& recipe, const std::set<CheckId>& ignored);

}  // namespace fprofdoctor::diagnose
