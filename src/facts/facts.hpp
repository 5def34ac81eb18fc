#pragma once

#include <memory>
#include <stdexcept>
#include <typeindex>

#include "facts/setup.hpp"

namespace fprofdoctor::facts {

/// Thrown when a fact cannot be had. It ends the check that needed the fact, with this status and reason.
struct MissingFact : std::runtime_error {
  Status status;
  MissingFact(Status status, const std::string& reason) : std::runtime_error(reason), status(status) {}
};

[[noreturn]] inline void not_applicable(const std::string& reason) { throw MissingFact(Status::skipped, reason); }
[[noreturn]] inline void not_known(const std::string& reason) { throw MissingFact(Status::unknown, reason); }

/// All that a check can see. Each fact is a plain value, named by its type.
class Facts {
 public:
  Facts() = default;
  Facts(const Facts&) = delete;
  Facts& operator=(const Facts&) = delete;
  virtual ~Facts() = default;

  [[nodiscard]] virtual const Setup& setup() const = 0;
  /// The one that the user has named, or that a post is about.
  [[nodiscard]] const std::string& profiler() const;
  [[nodiscard]] bool for_gprof() const { return profiler() == "gprof"; }

  /// Throws MissingFact.
  template <class Fact>
  const Fact& need() const {
    return *static_cast<const Fact*>(lookup(typeid(Fact), true));
  }

  /// Null where `need` would throw MissingFact.
  template <class Fact>
  [[nodiscard]] const Fact* find() const {
    return static_cast<const Fact*>(lookup(typeid(Fact), false));
  }

 private:
  [[nodiscard]] virtual const void* lookup(std::type_index fact, bool required) const = 0;
};

}  // namespace fprofdoctor::facts
