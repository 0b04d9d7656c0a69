#include "model/calibration/trial_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/work/kernels.hpp"

namespace twinrack {
namespace {

struct Spreading {
  int ranks = 1, threads = 1, nodes = 1;
};

constexpr auto computing_kernels =
    std::to_array<std::string_view>({"triad", "matmul", "jacobi", "cg", "sort", "montecarlo"});

Trial trial_of(std::string_view name, double size, double iterations, Spreading on) {
  return {checked({Symbol(name), std::max(1LL, std::llround(size)), static_cast<int>(std::max(1.0, iterations)),
                   on.ranks, on.threads}),
          on.nodes};
}

/// `scale` multiplies the amount of data.
Trial computing_trial(std::string_view name, double scale, Spreading on, const Machine& machine) {
  const double cores = std::min(on.ranks * on.threads, machine.cores * on.nodes);
  // Threads are spaced evenly, so each has a last-level cache to itself until all are in use.
  const double cache = machine.last_cache.value * std::min<double>(cores, machine.last_caches * on.nodes);
  const double roomy = std::min(std::clamp(8 * cache, 400e6, 1e9 * cores), machine.free_memory.value / 4);
  const double bytes = roomy * scale;
  const double sweeps = std::max(2.0, 2.5e9 * std::min(cores, 8.0) / bytes);
  if (name == "triad") return trial_of(name, bytes / 24, sweeps, on);
  if (name == "jacobi") return trial_of(name, std::sqrt(bytes / 16), sweeps, on);
  if (name == "cg") return trial_of(name, std::sqrt(bytes / 32), std::max(2.0, sweeps / 2), on);
  if (name == "matmul") return trial_of(name, 1'500 * std::sqrt(scale) * std::cbrt(cores), 1, on);
  if (name == "sort") return trial_of(name, std::min(1.5e6 * cores, roomy / 26) * scale, 1, on);
  return trial_of(name, 20e6 * cores * scale, 3, on);
}

/// Repeated for about 30 ms by the assumed figures, which are those of a fast link.
Trial talking_trial(std::string_view name, double size, Spreading on) {
  const Bytes message{name == "allreduce" ? 8 * size : size};
  const MessageCost link = on.nodes == 1 ? NodeFigures().local_mpi : MessageCost{Seconds{5e-6}};
  return trial_of(name, size, Seconds{0.015} / link.time(message), on);
}

Trial checkpoint_trial(double scale, Spreading on) { return trial_of("checkpoint", 32e6 * scale, 3, on); }

}  // namespace

std::vector<Trial> fitting_trials(const Machine& machine, int nodes) {
  std::vector<Trial> trials;
  trials.reserve(64);
  for (const std::string_view name : computing_kernels) trials.push_back(computing_trial(name, 1, {}, machine));
  if (machine.cores > 1) trials.push_back(computing_trial("triad", 1, {.threads = machine.cores}, machine));
  if (machine.threads_per_core > 1) {
    for (const int threads : {machine.cores, machine.cores * machine.threads_per_core})
      trials.push_back(computing_trial("montecarlo", 1, {.threads = threads}, machine));
  }
  // MPI libraries change protocol near 4 KiB, so there is a size on each side of it.
  for (int on = 1; on <= nodes; ++on) {
    for (const double size : {8, 128, 1'024, 3'968, 4'096, 16'384, 65'536, 262'144, 1'048'576, 4'194'304})
      trials.push_back(talking_trial("pingpong", size, {.ranks = 2, .nodes = on}));
  }
  trials.push_back(talking_trial("allreduce", 32'768, {.ranks = 2}));
  trials.push_back(checkpoint_trial(1, {}));
  return trials;
}

std::vector<Trial> held_out_trials(const Machine& machine, int nodes) {
  const int cores = machine.cores;
  const bool is_small = cores < 4;
  const int some = std::max(2, cores / 2);
  const int most = std::max(2, cores * 3 / 4);
  constexpr std::array scales{0.7, 1.6, 1.3, 0.85, 2.0};
  std::vector<Trial> trials;
  for (std::size_t kernel = 0; kernel < computing_kernels.size(); ++kernel) {
    // A small machine has no other counts that fit, so it is also given twice as many threads or ranks as cores.
    const Spreading crowded = kernel % 2 == 0 ? Spreading{.threads = 2 * cores} : Spreading{.ranks = 2 * cores};
    std::vector<Spreading> ways{{}, {.threads = some}, {.ranks = most}, is_small ? crowded : Spreading{2, some}};
    if (nodes > 1) ways.push_back({.ranks = 2 * std::max(1, cores / 2), .nodes = 2});
    for (std::size_t way = 0; way < ways.size(); ++way) {
      const std::string_view name = computing_kernels[kernel];
      if (name == "triad" && cores > 1 && ways[way].ranks == 1 && ways[way].threads == cores) continue;
      trials.push_back(computing_trial(name, scales[(kernel + way) % scales.size()], ways[way], machine));
    }
  }
  for (int on = 1; on <= nodes; ++on) {
    const int ranks = on > 1 || is_small ? 2 : most;
    for (const double size : {600, 40'000, 2'000'000})
      trials.push_back(talking_trial("pingpong", size, {ranks, 1, on}));
    for (const double size : {100, 6'000, 200'000}) trials.push_back(talking_trial("allreduce", size, {ranks, 1, on}));
  }
  trials.push_back(checkpoint_trial(1.6, {}));
  trials.push_back(checkpoint_trial(2.5, {.ranks = 2}));
  return trials;
}

}  // namespace twinrack
