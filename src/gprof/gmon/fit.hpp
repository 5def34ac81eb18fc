#pragma once

#include <algorithm>
#include <optional>

#include "binary/code.hpp"
#include "binary/image.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::gprof {

/// Whether one profile was written by one executable.
struct Fit {
  enum class Kind : std::uint8_t { exact, shifted, foreign, unreadable };
  Kind kind = Kind::unreadable;
  Address shift = 0;  ///< Added, with wrap-around, to the executable's addresses.
  Range code;         ///< What the executable would record.
  std::size_t arcs_tested = 0;
  Strings objections;

  [[nodiscard]] bool usable() const { return kind == Kind::exact || kind == Kind::shifted; }
};

/// One for each of Profiles::files.
struct Fits {
  std::vector<Fit> of_file;

  [[nodiscard]] bool any_usable() const { return std::ranges::any_of(of_file, &Fit::usable); }
  [[nodiscard]] std::optional<std::size_t> first(Fit::Kind kind) const {
    const auto found = std::ranges::find(of_file, kind, &Fit::kind);
    return found == of_file.end() ? std::nullopt : std::optional<std::size_t>(found - of_file.begin());
  }
};

Fit fit_profile(const Gmon& gmon, const binary::Image& image, const binary::Instrumentation& instrumentation);
Fits fit_profiles(const GmonFiles& profiles, const binary::Image& image,
                  const binary::Instrumentation& instrumentation);

/// For a profile alone: whether its addresses are those of a program that the system moved.
bool looks_moved(const Gmon& gmon);

}  // namespace fprofdoctor::gprof
