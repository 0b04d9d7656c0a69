#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/report/charts/chart.hpp"
#include "model/report/charts/ticks.hpp"

namespace twinrack::report {

/// An axis with round ends and ticks, laid over a stretch of a drawing.
class Scale {
public:
  /// It covers `values`, with at most about `most_ticks` ticks.
  Scale(const Axis& axis, const std::vector<double>& values, double most_ticks);

  void place(double from, double to) {
    from_ = from;
    to_ = to;
  }
  double operator()(double value) const { return from_ + (value - low_) / (high_ - low_) * (to_ - from_); }
  const std::vector<Tick>& ticks() const { return ticks_; }

private:
  double low_ = 0, high_ = 1, from_ = 0, to_ = 1;
  std::vector<Tick> ticks_;
};

/// Adds a value and the ends of its interval.
void add_extent(std::vector<double>& values, const study::Estimate& estimate);

/// An estimate that errs on the wide side, since the reader's font is not known.
double width_of(std::string_view text);
/// With its middle left out if it is wider, since names of variants often differ only at the end.
std::string shortened(std::string_view text, double width);

}  // namespace twinrack::report
