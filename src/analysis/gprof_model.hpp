#pragma once

#include "analysis/gprof_symbols.hpp"

namespace fprofdoctor {

/// A bucket as gprof sees it: in units of two bytes, with both edges rounded down.
class GprofScale {
 public:
  explicit GprofScale(const Histogram& histogram);

  [[nodiscard]] Range code_of(std::uint32_t index) const;
  /// The width that gprof divides by, in bytes. It is the mean, so a narrow bucket loses samples and a wide one gains.
  [[nodiscard]] double mean_width() const { return 2 * units_per_bucket_; }

 private:
  Address first_unit_;
  double units_per_bucket_;
};

Prediction predict_gprof(const Profiles& profiles, const GprofSymbols& symbols);

}  // namespace fprofdoctor
