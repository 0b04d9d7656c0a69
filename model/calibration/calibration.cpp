#include "model/calibration/calibration.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/work/kernels.hpp"

namespace twinrack {
namespace {

std::optional<double> typical_spread(const Curve& curve) {
  std::vector<double> spreads;
  for (const CurvePoint& point : curve) {
    if (point.spread) spreads.push_back(*point.spread);
  }
  return spreads.empty() ? std::nullopt : std::optional(median_of(spreads));
}

/// As Slurm names a type: "NVIDIA A100-SXM4-80GB" is nvidia_a100-sxm4-80gb.
Symbol gpu_type_of(std::string_view name) {
  std::string type = lowered(trimmed(name));
  std::ranges::replace_if(
      type, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return Symbol(type);
}

/// Each figure is fitted with those before it in place.
class Fitter {
public:
  explicit Fitter(const Measurements& measurements) : measured_(measurements), result_{measurements.machine} {
    const Machine& machine = measurements.machine;
    result_.cluster.groups.push_back({.cores = machine.cores, .threads_per_core = machine.threads_per_core});
    result_.cluster.nodes.resize(std::ranges::max(measurements.trials, {}, &Trial::nodes).nodes);
  }

  Calibration fit() && {
    fit_memory();
    fit_link("local_mpi", node().local_mpi, ping_pongs(1), "pingpong on this node", {});
    fit_network();
    for (const char* name : {"matmul", "jacobi", "cg", "sort", "montecarlo", "allreduce"}) fit_speed(name);
    fit_smt();
    fit_storage();
    if (measured_.gpu) add_gpus(*measured_.gpu);
    result_.disturbed = std::ranges::any_of(measured_.trials, &Trial::disturbed);
    return std::move(result_);
  }

private:
  NodeFigures& node() { return result_.cluster.groups.front().figures; }

  const Trial& trial(std::string_view name, int threads = 1) const {
    const auto found = std::ranges::find_if(
        measured_.trials, [&](const Trial& one) { return one.call.name.str() == name && one.call.threads == threads; });
    if (found == measured_.trials.end()) throw std::logic_error(fmt::format("{} was not timed", name));
    return *found;
  }

  Curve ping_pongs(int nodes) const {
    Curve curve;
    for (const Trial& one : measured_.trials) {
      if (one.call.name.str() != "pingpong" || one.nodes != nodes) continue;
      curve.push_back(
          {Bytes{static_cast<double>(one.call.size)}, one.median().value / 2 / one.call.iterations, one.spread()});
    }
    return curve;
  }

  BytesPerSecond triad_rate(const std::string& key, int threads) {
    const Trial& triad = trial("triad", threads);
    result_.origins[key] = {fmt::format("measured: triad over {} on {}",
                                        format_amount(memory_of(triad.call).value, "B"), counted(threads, "core")),
                            triad.spread()};
    return {work_of(triad.call, node()).stream.value / triad.median().value};
  }

  void fit_memory() {
    node().core_memory_bandwidth = triad_rate("core_memory_bandwidth", 1);
    node().memory_bandwidth =
        std::max(node().core_memory_bandwidth, triad_rate("memory_bandwidth", measured_.machine.cores));
  }

  void fit_link(const std::string& key, MessageCost& link, const Curve& times, std::string_view source,
                const Curve& rates) {
    link = fit_message_cost(times, rates, link);
    if (!times.empty()) {
      const Origin fitted{fmt::format("fitted to {}", source), typical_spread(times)};
      result_.origins[key + ".latency"] = {fmt::format("measured: {}", source), times.front().spread};
      result_.origins[key + ".overheads"] = fitted;
      if (times.size() > 1 && times.back().size >= large_message) result_.origins[key + ".bandwidth"] = fitted;
    }
    if (!rates.empty()) result_.origins[key + ".bandwidth"] = {"measured: the peak of osu_bw", rates.back().spread};
  }

  void fit_network() {
    const bool from_osu = !measured_.osu_latency.empty();
    fit_link("network", result_.cluster.fabric.emplace(), from_osu ? measured_.osu_latency : ping_pongs(2),
             from_osu ? "osu_latency" : "pingpong to the second node", measured_.osu_bandwidth);
  }

  /// Arithmetic gets the time that memory and messages leave unexplained.
  void fit_speed(const std::string& name) {
    const Trial& timed = trial(name);
    FlopsPerSecond& speed = node().kernel_speeds[name];
    speed = node().core_speed;
    const Seconds at_core_speed = predicted_time(timed, result_.cluster);
    speed = node().core_speed / 2;
    const Seconds arithmetic = predicted_time(timed, result_.cluster) - at_core_speed;
    const Seconds left = timed.median() - (at_core_speed - arithmetic);
    // It can hide behind them altogether, but a speed must be finite.
    const Seconds least = timed.median() / 1'000;
    speed = node().core_speed * (arithmetic / std::max(left, least));
    const Origin origin{left < least ? "fitted: memory and messages explain all its time"
                                     : fmt::format("fitted to {} of size {}", name, fmt::group_digits(timed.call.size)),
                        timed.spread()};
    result_.origins[name == "matmul" ? "speed" : "kernel_speeds." + name] = origin;
    if (name != "matmul") return;
    node().core_speed = speed;
    node().kernel_speeds.erase(name);
  }

  void fit_smt() {
    const Machine& machine = measured_.machine;
    if (machine.threads_per_core == 1) return;
    const Trial& with = trial("montecarlo", machine.cores * machine.threads_per_core);
    const Trial& without = trial("montecarlo", machine.cores);
    node().smt_gain = std::clamp<double>(without.median() / with.median(), 1, std::min(8, machine.threads_per_core));
    result_.origins["smt_gain"] = {"measured: montecarlo on all hardware threads", with.spread()};
  }

  void fit_storage() {
    const Trial& checkpoint = trial("checkpoint");
    const BytesPerSecond rate{work_of(checkpoint.call, node()).write.value / checkpoint.median().value};
    node().scratch.write_bandwidth = result_.cluster.storage.emplace().write_bandwidth = rate;
    for (const char* key : {"scratch.write_bandwidth", "storage.write_bandwidth"})
      result_.origins[key] = {"measured: checkpoint in the temporary folder", checkpoint.spread()};
  }

  void add_gpus(const GpuProbe& probe) {
    result_.cluster.groups.front().gpus = {{gpu_type_of(probe.name), probe.count}};
    node().gpu = {.speed = probe.dgemm, .memory_bandwidth = probe.triad, .pcie = probe.copy};
    for (const char* key : {"gpus", "gpu.speed", "gpu.memory_bandwidth", "gpu.pcie"})
      result_.origins[key] = {"measured: the CUDA probe"};
  }

  const Measurements& measured_;
  Calibration result_;
};

}  // namespace

Calibration calibrate(const Measurements& measurements) { return Fitter(measurements).fit(); }

}  // namespace twinrack
