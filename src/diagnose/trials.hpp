#pragma once

#include <list>

#include "diagnose/investigation.hpp"
#include "diagnose/judge.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::diagnose {

/// One Setup, examined.
class Trial {
 public:
  Trial(Setup setup, toolchain::Context& context) : facts(std::move(setup), context) {}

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
  explicit Trials(toolchain::Context& context) : context_(context) {}

  Trial& of(const Setup& setup) {
    for (Trial& trial : trials_) {
      if (trial.facts.setup() == setup) return trial;
    }
    return trials_.emplace_back(setup, context_);
  }

 private:
  toolchain::Context& context_;
  std::list<Trial> trials_;
};

}  // namespace fprofdoctor::diagnose
