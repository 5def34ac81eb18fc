#include "project/make/rules.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/pattern.hpp"
#include "project/make/functions.hpp"

namespace fprofdoctor::project {

namespace {

/// "make -C lib install", as its words
const Pattern words_for_make(R"((?:^|[\s;&(])(?:g|mingw32-)?make\s([^;&|)]*))");
/// .PHONY
const Pattern special_target(R"(\.[A-Z_]+)");

Strings first_goal(const std::vector<MakeRule>& rules) {
  for (const MakeRule& rule : rules) {
    if (!rule.targets.empty() && !contains(rule.targets[0], "%") &&
        (!rule.targets[0].starts_with('.') || contains(rule.targets[0], "/")))
      return {rule.targets[0]};
  }
  return {};
}

}  // namespace

std::vector<Reach> reach_of(const std::vector<MakeRule>& rules, Strings goals) {
  constexpr std::size_t most_patterns = 200;
  std::multimap<std::string, std::size_t> by_target;
  std::vector<std::pair<std::string, std::size_t>> patterns;
  std::set<std::string> needed;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    for (const std::string& target : rules[i].targets) {
      by_target.emplace(target, i);
      if (contains(target, "%") && patterns.size() < most_patterns) patterns.emplace_back(target, i);
    }
    if (!special_target.match(join(rules[i].targets))) needed.insert(rules[i].needs.begin(), rules[i].needs.end());
  }
  std::vector<Reach> reach(rules.size(), Reach::never);
  if (goals.empty()) goals = first_goal(rules);
  const auto come_to = [&](std::size_t i) {
    if (std::exchange(reach[i], Reach::surely) == Reach::surely) return;
    goals += rules[i].needs;
    for (const std::string& command : rules[i].commands) goals += split_words(words_for_make.capture(command));
  };
  for (std::set<std::string> done; !goals.empty();) {
    const std::string goal = std::move(goals.back());
    goals.pop_back();
    if (!done.insert(goal).second) continue;
    for (auto [entry, end] = by_target.equal_range(goal); entry != end; ++entry) come_to(entry->second);
    for (const auto& [pattern, i] : patterns) {
      if (stem_in(goal, pattern)) come_to(i);
    }
  }
  for (const auto& [target, i] : by_target) {
    const bool is_file = contains_any(target, {".", "/"}) && !target.ends_with("/%");
    if (reach[i] == Reach::never && is_file && (!needed.contains(target) || target.ends_with(".o")))
      reach[i] = Reach::perhaps;
  }
  return reach;
}

}  // namespace fprofdoctor::project
