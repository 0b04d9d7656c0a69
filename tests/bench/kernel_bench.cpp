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
#include "simgrid/launch/native.hpp"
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

double plain_triad_seconds(const KernelCall& call) {
  omp_set_num_threads(call.threads);
  const std::int64_t count = call.size;
  const auto a = ones(count);
  const auto b = ones(count);
  const auto c = ones(count);
  const double seconds = best_seconds(1, [&call, count, out = a.get(), first = b.get(), second = c.get()] {
    for (int done = 0; done < call.iterations; ++done) {
#pragma omp parallel for
      for (std::int64_t i = 0; i < count; ++i) out[i] = first[i] + 3 * second[i];
    }
  });
  if (a[count / 2] != 4) throw std::logic_error("the plain triad is wrong");
  return seconds;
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
  fmt::print("{:<20}{:>6}{:>12.1f}{:>12.1f}{:>8.0f}%\n", what, cores, given / 1e9, plain / 1e9, 100 * given / plain);
}

/// In turns, because a virtual machine's bandwidth changes from second to second with where its host puts its cores.
void compare_triads(const KernelCall& call) {
  const double bytes = 24 * static_cast<double>(call.size) * call.iterations;
  std::vector<double> ours;
  std::vector<double> plain;
  for (int turn = 0; turn < 21; ++turn) {
    const KernelResult result = run_native(call);
    if (!result.failure.empty()) throw std::runtime_error(result.failure);
    ours.push_back(bytes / result.time.value);
    plain.push_back(bytes / plain_triad_seconds(call));
  }
  compare("triad, median GB/s", call.threads, median_of(ours), median_of(plain));
  compare("triad, best GB/s", call.threads, std::ranges::max(ours), std::ranges::max(plain));
}

void compare_all() {
  const Machine machine = this_machine();
  const std::vector<Trial> trials = time_trials(fitting_trials(machine, 1), 5, {machine.name},
                                                [](int round, int) { fmt::print(stderr, "round {}\n", round); });
  const NodeFigures node = calibrate({machine, trials}).cluster.groups.front().figures;
  fmt::print("{:<20}{:>6}{:>12}{:>12}{:>9}\n", "", "cores", "twinrack", "plain", "share");
  for (const Trial& trial : trials) {
    if (trial.call.name.str() != "triad") continue;
    const int cores = trial.call.threads;
    compare_triads(trial.call);
    compare("dgemm, GFlops", cores, node.core_speed.value * cores, openblas_flops_per_s(cores));
  }
}

}  // namespace

int main() try { compare_all(); } catch (const std::exception& error) {
  std::fprintf(stderr, "kernel_bench: %s\n", error.what());
  return 1;
}
