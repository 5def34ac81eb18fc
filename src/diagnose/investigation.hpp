#pragma once

#include <exception>
#include <functional>
#include <unordered_map>

#include "diagnose/vocabulary.hpp"
#include "facts/facts.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::diagnose {

class Target;

/// The facts of one Setup, each found on first use. gatherers.hpp says how.
class Investigation final : public Facts, public toolchain::Workspace {
 public:
  Investigation(Setup setup, toolchain::Context& context);

  [[nodiscard]] const Setup& setup() const override { return setup_; }
  [[nodiscard]] const Target& target() const;

 private:
  struct Slot {
    std::shared_ptr<const void> value;
    std::exception_ptr failure;
    bool is_missing = false;  ///< The failure is a MissingFact.
  };

  [[nodiscard]] const void* lookup(std::type_index fact, bool required) const override;

  Setup setup_;
  mutable std::unordered_map<std::type_index, Slot> slots_;
};

}  // namespace fprofdoctor::diagnose
