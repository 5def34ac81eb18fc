#pragma once

#include "model/image.hpp"

namespace fprofdoctor {

struct Bucket {
  std::uint32_t index = 0;
  std::uint32_t samples = 0;
  bool operator==(const Bucket&) const = default;
};

struct Histogram {
  Range range;
  std::uint32_t bucket_count = 0;
  std::vector<Bucket> filled;  ///< The buckets that are not null, in order.
  bool operator==(const Histogram&) const = default;
};

struct Arc {
  Address from = 0;  ///< The caller's return address, rounded down by the runtime.
  Address self = 0;  ///< The return address of the callee's call to the hook.
  std::uint64_t count = 0;
  std::uint32_t padding = 0;  ///< What 64-bit MinGW left after the count.
  bool operator==(const Arc&) const = default;
};

struct Damage {
  enum class Kind : std::uint8_t { empty, cut, zeros, mangled };
  Kind kind;
  std::uint64_t offset = 0;
  std::string what;  ///< Completes "gmon.out ...".
  std::string lost;  ///< What cannot be recovered.
  bool loses_everything = false;
};

/// The contents of a gmon.out. If it is damaged, the records that are whole.
struct Gmon {
  enum class Layout : std::uint8_t { gnu, bsd, mingw, cygwin };

  Layout layout = Layout::gnu;
  unsigned pointer_size = 8;
  bool big_endian = false;
  std::uint32_t rate = 100;
  std::vector<Histogram> histograms;
  std::vector<Arc> arcs;

  std::uint64_t size = 0;
  std::uint64_t null_bytes = 0;
  std::optional<Damage> damage;

  [[nodiscard]] std::uint64_t samples() const;
  [[nodiscard]] Range range() const;
  /// "GNU layout, 64-bit"
  [[nodiscard]] std::string description() const;
};

struct ProfileFile {
  Path path;
  double modified = 0;
  Gmon gmon;

  [[nodiscard]] std::string name() const { return path.filename().string(); }
};

/// The profiles at hand: at least one.
struct Profiles {
  std::vector<ProfileFile> files;

  [[nodiscard]] std::uint64_t samples() const;
  [[nodiscard]] std::uint64_t arcs() const;
  [[nodiscard]] const ProfileFile* first_damaged() const;
};

/// Whether one profile was written by one executable.
struct Fit {
  enum class Kind : std::uint8_t { exact, shifted, foreign, unreadable };
  Kind kind = Kind::unreadable;
  Address shift = 0;  ///< Added, with wrap-around, to the executable's addresses.
  Range code;         ///< What the executable would record.
  std::size_t arcs_tested = 0;
  Words objections;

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

/// Other programs in the folders of the executable and the profile.
struct Neighbours {
  std::optional<Path> writer;  ///< It fits the first profile that the executable does not.
  bool writer_is_library = false;
  std::optional<Path> twin;  ///< The same build, with all of its symbols.
};

}  // namespace fprofdoctor
