// What a trial shows of a fix.
#pragma once

#include "diagnose/investigation.hpp"
#include "diagnose/judge.hpp"

namespace fprofdoctor::diagnose {

bool has_change(const Fix& fix, std::initializer_list<Change::Kind> kinds);
inline bool is_cause(const Finding& finding) { return finding.serious() && finding.caused_by.empty(); }
bool has_error(const Judgement& judgement);
bool is_much_smaller(const Finding& rest, const Finding& whole);

void mark_failed(Fix& fix, std::string how);
void mark_untested(Fix& fix, std::string why);
/// Marks the fix and returns false, unless the check is now quiet.
bool cures(Fix& fix, const Finding& finding, const Judgement& after);
/// What a success with these facts counts as.
Verified level_of(const Fix& fix, const Investigation& facts);
std::string what_changed(const Facts& before, const Investigation& after);

}  // namespace fprofdoctor::diagnose
