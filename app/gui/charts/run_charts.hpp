#pragma once

#include <cstdint>
#include <memory>

#include "app/gui/charts/run_details.hpp"
#include "app/gui/charts/time_chart.hpp"

/// The charts of a run. Each answers one question. Where there is a baseline, it shares their axes.
namespace twinrack::gui {

enum class Resource : std::uint8_t { Cpus, Memory, Gpus };

/// Whether the cluster has it, and Slurm counts it.
bool is_counted(const RunData& data, Resource resource);

/// All resources, as allocated.
Chart overview_chart(const ChartInput& input);
/// One resource, allocated against used.
Chart utilisation_chart(const ChartInput& input, Resource resource);
Chart queue_chart(const ChartInput& input);
Chart network_chart(const ChartInput& input);
Chart storage_chart(const ChartInput& input);
Chart power_chart(const ChartInput& input);

/// `details` are null until they have been worked out.
using SharedDetails = std::shared_ptr<const RunDetails>;
Chart idle_chart(const ChartInput& input, const SharedDetails& details, Resource resource);
Chart fair_share_chart(const ChartInput& input, const SharedDetails& details);
/// Of the jobs submitted in the range. `classifier` is an index into `classifiers`.
Chart waits_chart(const ChartInput& input, const SharedDetails& details, const SharedDetails& baseline,
                  std::size_t classifier);

}  // namespace twinrack::gui
