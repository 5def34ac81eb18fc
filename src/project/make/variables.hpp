#pragma once

#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"

namespace fprofdoctor::project {

/// A Makefile's variables. Nothing is run, and no folder is listed.
class MakeVariables {
 public:
  enum class Interest : std::uint8_t {
    flags,  ///< A function that makes file names gives a name of the right kind, and any other an unknown value.
    paths,  ///< Functions are worked out, and one that cannot be gives its arguments.
  };
  explicit MakeVariables(Interest interest = Interest::flags) : interest_(interest) {}

  [[nodiscard]] Interest interest() const { return interest_; }
  /// `operation` is =, :=, ?=, += or !=.
  void assign(const std::string& name, std::string_view operation, std::string_view value, bool overrides);
  [[nodiscard]] bool is_defined(const std::string& name) const {
    return values_.contains(name) && !values_.at(name).empty();
  }
  /// `named` gets the variables that the text itself refers to.
  std::string expand(std::string_view text, Strings* named = nullptr);

  /// What make would have had the shell run, in what has been expanded since the last call.
  Strings take_shell_calls() { return std::exchange(shell_calls_, {}); }
  /// And the lines that it would have read, from $(eval).
  Strings take_evaluated() { return std::exchange(evaluated_, {}); }

  /// Each file that is read adds to the room for expanding.
  void note_file(std::size_t size) { bytes_read_ += size; }

 private:
  std::string expand_at(std::string_view text, int depth, Strings* named);
  std::string value_of(std::string_view reference, int depth);
  std::string sketch_of_call(std::string_view function, std::string_view text, int depth);
  std::string result_of_call(std::string_view function, const Strings& written, int depth);
  std::string with_values(const std::map<std::string, std::string>& values, std::string_view text, int depth);

  Interest interest_;
  std::map<std::string, std::string> values_{{"CC", "cc"}, {"CXX", "g++"}, {"FC", "f77"}, {"MAKE", "make"}};
  Strings shell_calls_;
  Strings evaluated_;
  std::set<std::string> overridden_;
  std::size_t bytes_read_ = 0;
  std::size_t bytes_expanded_ = 0;
};

}  // namespace fprofdoctor::project
