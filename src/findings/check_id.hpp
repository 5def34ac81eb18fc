#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace fprofdoctor::findings {

/// Code names a check by its constant in `id`, which the build makes from checks/, so a wrong name does not compile.
class CheckId {
 public:
  /// No check.
  constexpr CheckId() = default;
  /// For the generated constants.
  explicit consteval CheckId(const char* name) : name_(name) {}
  /// For a name that was read: a stored report may hold checks that this build lacks.
  static CheckId read(std::string_view name);

  [[nodiscard]] constexpr std::string_view name() const { return name_; }
  [[nodiscard]] constexpr bool empty() const { return name_.empty(); }
  constexpr auto operator<=>(const CheckId&) const = default;

 private:
  std::string_view name_;
};

constexpr std::string_view format_as(CheckId id) { return id.name(); }

}  // namespace fprofdoctor::findings
