#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/gui/charts/chart.hpp"
#include "app/gui/core/theme.hpp"
#include "model/run/run.hpp"

namespace twinrack::gui {

/// One kernel, in the model and on real cores.
struct Timing {
  std::string name;
  Seconds predicted, measured;

  double error() const { return predicted / measured - 1; }
};

struct TimingSet {
  std::string name;
  std::vector<Timing> timings;
};

/// From what `twinrack calibrate --check --json` prints.
std::vector<Timing> timings_in_check(std::string_view json);
/// The kernels that ran in the loop, and did not fail.
std::vector<Timing> timings_in_run(const Run& run);

Chart timings_chart(std::span<const TimingSet> sets, const Theme& theme);

}  // namespace twinrack::gui
