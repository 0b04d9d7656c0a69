#include "model/calibration/message_fit.hpp"

#include <algorithm>

namespace twinrack {
namespace {

/// 0 if no message is large.
double implied_bandwidth(const Curve& times, Seconds latency) {
  double peak = 0;
  for (const CurvePoint& point : times) {
    if (point.size >= large_message && point.value > latency.value)
      peak = std::max(peak, point.size.value / (point.value - latency.value));
  }
  if (peak == 0) return 0;
  // The last slope leaves out the handshake that large messages start with. Noise can make it as steep as it likes.
  const CurvePoint& last = times.back();
  const CurvePoint& before = times[times.size() - 2];
  const double slope = last.value > before.value ? (last.size - before.size).value / (last.value - before.value) : 0;
  return std::clamp(slope, peak, 1.25 * peak);
}

}  // namespace

MessageCost fit_message_cost(const Curve& times, const Curve& rates, MessageCost assumed) {
  MessageCost cost = std::move(assumed);
  if (!times.empty()) cost.latency = Seconds{std::ranges::min(times, {}, &CurvePoint::value).value};
  const double bandwidth =
      rates.empty() ? implied_bandwidth(times, cost.latency) : std::ranges::max(rates, {}, &CurvePoint::value).value;
  if (bandwidth > 0) cost.bandwidth = BytesPerSecond{bandwidth};
  cost.overheads.clear();
  for (const CurvePoint& point : times) {
    const Seconds beyond = Seconds{point.value} - cost.latency - point.size / cost.bandwidth;
    if (point.size > Bytes{}) cost.overheads.push_back({point.size, std::max(beyond, Seconds{})});
  }
  return cost;
}

}  // namespace twinrack
