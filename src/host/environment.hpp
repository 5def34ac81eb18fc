#pragma once

#include <map>

#include "base/path.hpp"
#include "base/text.hpp"

namespace fprofdoctor::host {

/// A set of environment variables, and the search for programs that its PATH implies.
class Environment {
 public:
  static Environment current();
  /// From NAME=value.
  static Environment of(const Strings& entries);

  /// Empty when it is not set.
  [[nodiscard]] std::string get(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;
  void set(const std::string& name, const std::string& value);
  void unset(const std::string& name);
  /// NAME=value
  [[nodiscard]] Strings entries() const;

  /// PATH's folders, made absolute.
  [[nodiscard]] std::vector<Path> path() const;
  void put_first_on_path(const Path& folder);

  /// Every program of this name, in PATH order. A name with a folder in it stands for itself.
  [[nodiscard]] std::vector<Path> find_all(const std::string& name) const;
  [[nodiscard]] std::optional<Path> find(const std::string& name) const;
  /// Every program on PATH whose name passes the test, in PATH order.
  [[nodiscard]] std::vector<Path> find_matching(bool (*test)(std::string_view name)) const;

 private:
  /// Windows finds a name in any case, and a child gets it as it was written.
  struct Variable {
    std::string name;
    std::string value;
  };
  std::map<std::string, Variable> variables_;
};

}  // namespace fprofdoctor::host
