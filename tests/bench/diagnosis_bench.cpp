// Times the diagnosis of large runs in CPU time. The yardstick is the Playback that the window builds of the same run.
#include <ctime>

#include <fmt/core.h>

#include "model/analysis/playback.hpp"
#include "model/diagnosis/diagnosis.hpp"
#include "tests/support/playing.hpp"

using namespace twinrack;

namespace {

double cpu_seconds_of(auto work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// How far ten times the effort moves any cause, as a share of the cores.
double sampling_error(const Run& run, const CapacitySplit& usual) {
  const CapacitySplit closer = idle_capacity(run, usual_effort * 10).cores;
  double most = 0;
  for (std::size_t cause = 0; cause < idle_causes.size(); ++cause)
    most = std::max(most, std::abs(usual.mean_idle[cause] - closer.mean_idle[cause]) / usual.capacity);
  return most;
}

}  // namespace

int main() {
  for (const auto& [nodes, jobs] : {std::pair{100, 10'000}, {1'000, 100'000}, {10'000, 1'000'000}}) {
    Run run = test::play(test::scene_of(fmt::format(
        "platform: {{nodes: {{n: {{count: {}, cores: 64, memory: 256GB}}, g: {{count: {}, cores: 32, memory: "
        "512GB, gpus: 4}}}}}}\npolicy: fcfs\nworkload: {{jobs: {}, load: 0.8}}",
        nodes * 9 / 10, nodes / 10, jobs)));
    IdleCapacity idle;
    const double split = cpu_seconds_of([&] { idle = idle_capacity(run); });
    const double whole = cpu_seconds_of([&] { return diagnose(run); });
    const double error = sampling_error(run, idle.cores);
    const double yardstick = cpu_seconds_of([&] { return Playback(std::move(run)); });
    fmt::print(
        "{} jobs on {} nodes: idle split {:.2f} s, diagnosis {:.2f} s, Playback {:.2f} s; sampling error {:.2f}%\n",
        jobs, nodes, split, whole, yardstick, error * 100);
  }
}
