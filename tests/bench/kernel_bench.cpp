// Whether the kernels are as fast as plain code for this very processor: a slow probe would calibrate a slow twin.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include <cblas.h>
#include <fmt/format.h>

#include "model/calibration/calibration.hpp"
#include "model/calibration/trial_plan.hpp"
#include "simgrid/kernels/array.hpp"
#include "simgrid/kernels/openmp.hpp"
#include "simgrid/launch/this_machine.hpp"
#include "simgrid/launch/time_trials.hpp"

using namespace twinrack;

namespace {

template <class Action>
double best_seconds(int runs, Action action) {
  double best = never.value;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    action();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

/// On huge pages, as the kernels' arrays are.
kernel::Array<double> ones(std::int64_t count) {
  return kernel::filled(count, [](std::int64_t) { return 1.0; });
}

double plain_triad_bytes_per_s(std::int64_t count, int threads) {
  omp_set_num_threads(threads);
  const auto a = ones(count);
  const auto b = ones(count);
  const auto c = ones(count);
  const double seconds = best_seconds(30, [count, out = a.get(), first = b.get(), second = c.get()] {
#pragma omp parallel for
    for (std::int64_t i = 0; i < count; ++i) out[i] = first[i] + 3 * second[i];
  });
  if (a[count / 2] != 4) throw std::logic_error("the plain triad is wrong");
  return 24 * static_cast<double>(count) / seconds;
}

double openblas_flops_per_s(int threads) {
  omp_set_num_threads(threads);
  constexpr int n = 3'000;
  constexpr std::int64_t cells = std::int64_t{n} * n;
  const auto a = ones(cells);
  const auto b = ones(cells);
  const auto c = ones(cells);
  return 2.0 * n * n * n / best_seconds(3, [&] {
           cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.get(), n, b.get(), n, 0, c.get(), n);
         });
}

void compare(std::string_view what, int cores, double given, double plain) {
  fmt::print("{:<16}{:>6}{:>12.1f}{:>12.1f}{:>8.0f}%\n", what, cores, given / 1e9, plain / 1e9, 100 * given / plain);
}

void compare_all() {
  const Machine machine = this_machine();
  const std::vector<Trial> trials = time_trials(fitting_trials(machine, 1), 5, {machine.name},
                                                [](int round, int) { fmt::print(stderr, "round {}\n", round); });
  const NodeFigures node = calibrate({machine, trials}).cluster.groups.front().figures;
  fmt::print("{:<16}{:>6}{:>12}{:>12}{:>9}\n", "", "cores", "calibrated", "plain, best", "share");
  for (const Trial& trial : trials) {
    if (trial.call.name.str() != "triad") continue;
    const int cores = trial.call.threads;
    compare("triad, GB/s", cores, (cores == 1 ? node.core_memory_bandwidth : node.memory_bandwidth).value,
            plain_triad_bytes_per_s(trial.call.size, cores));
    compare("dgemm, GFlops", cores, node.core_speed.value * cores, openblas_flops_per_s(cores));
  }
}

}  // namespace

int main() try { compare_all(); } catch (const std::exception& error) {
  std::fprintf(stderr, "kernel_bench: %s\n", error.what());
  return 1;
}
