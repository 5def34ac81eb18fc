#pragma once

#include <map>
#include <set>

#include "support/text.hpp"

namespace fprofdoctor {

/// A Makefile's variables. No function is called: one that makes file names gives a name of the right kind, and any
/// other an unknown value.
class MakeVariables {
 public:
  /// `operation` is =, :=, ?=, += or !=.
  void assign(const std::string& name, std::string_view operation, std::string_view value, bool overrides);
  [[nodiscard]] bool is_defined(const std::string& name) const {
    return values_.contains(name) && !values_.at(name).empty();
  }
  /// `named` gets the variables that the text itself refers to.
  std::string expand(std::string_view text, Words* named = nullptr);

 private:
  std::string expand_at(std::string_view text, int depth, Words* named);
  std::string value_of(std::string_view reference, int depth);

  std::map<std::string, std::string> values_{{"CC", "cc"}, {"CXX", "g++"}, {"FC", "f77"}};
  std::set<std::string> overridden_;
  /// Ends definitions that double at every step.
  std::size_t budget_ = std::size_t{16} << 20U;
};

}  // namespace fprofdoctor
