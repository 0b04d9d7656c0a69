#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>

namespace twinrack::test {

/// An M/M/c queue: Poisson arrivals of one-CPU jobs with exponential runtimes. Times are long, so that rounding them to
/// seconds does not matter.
struct MarkovQueue {
  struct Arrival {
    double submit = 0, runtime = 0;
  };

  double offered = 1;  ///< In CPUs.
  double mean_runtime = 3'000;

  /// From Erlang's C formula, by way of the recurrence for B.
  double mean_wait(int servers) const {
    double blocked = 1;
    for (int n = 1; n <= servers; ++n) blocked = offered * blocked / (n + offered * blocked);
    const double waits = servers * blocked / (servers - offered * (1 - blocked));
    return waits * mean_runtime / (servers - offered);
  }

  std::vector<Arrival> draw(int jobs, std::uint64_t seed) const {
    std::mt19937_64 random(seed);
    const auto exponential = [&](double mean) {
      return -mean * std::log1p(-static_cast<double>(random() >> 11) * 0x1p-53);
    };
    std::vector<Arrival> arrivals;
    for (double now = 0; std::ssize(arrivals) < jobs;) {
      now += exponential(mean_runtime / offered);
      arrivals.push_back({std::round(now), std::ceil(exponential(mean_runtime))});
    }
    return arrivals;
  }

  std::string swf(int servers, int jobs, std::uint64_t seed) const {
    std::string log = fmt::format("; MaxProcs: {}\n", servers);
    for (int id = 0; const auto& [submit, runtime] : draw(jobs, seed)) {
      log += fmt::format("{} {:.0f} -1 {:.0f} 1 -1 -1 1 100000 -1 1 1 1 -1 -1 -1 -1 -1\n", ++id, submit, runtime);
    }
    return log;
  }
};

}  // namespace twinrack::test
