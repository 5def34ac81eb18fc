#pragma once

#include <list>

#include "engine/judge.hpp"
#include "gather/investigation.hpp"

namespace fprofdoctor {

/// One Setup, examined.
class Trial {
 public:
  Trial(Setup setup, Workbench& workbench) : facts(std::move(setup), workbench) {}

  const Investigation facts;
  const Judgement& judgement() {
    if (!judgement_) judgement_ = judge(facts);
    return *judgement_;
  }

 private:
  std::optional<Judgement> judgement_;
};

/// Examines each Setup once, however many fixes lead to it.
class Trials {
 public:
  explicit Trials(Workbench& workbench) : workbench_(workbench) {}

  Trial& of(const Setup& setup) {
    for (Trial& trial : trials_) {
      if (trial.facts.setup() == setup) return trial;
    }
    return trials_.emplace_back(setup, workbench_);
  }

 private:
  Workbench& workbench_;
  std::list<Trial> trials_;
};

}  // namespace fprofdoctor
