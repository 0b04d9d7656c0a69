#pragma once

#include <memory>
#include <optional>
#include <string>

#include "model/work/work.hpp"

namespace twinrack {

struct Script;

/// What a job runs, where that is known better than by its runtime.
struct Program {
  Work work;
  /// The amounts of `work` are for each second of Job::runtime, so that many jobs can share one program.
  bool per_second = false;
  std::optional<KernelCall> kernel;  ///< In place of `work`.
  /// The kernel runs on this machine's real cores, for at most this long, and the simulation takes its time.
  std::optional<Seconds> in_the_loop;
  std::shared_ptr<const Script> script;  ///< In place of all the above.
};

/// What a kernel did on real cores.
struct Measurement {
  Seconds time;
  std::string failure;  ///< Empty if it ran to its end with the right answer.
};

/// "triad size=1000 iterations=10 ranks=2 threads=1"
std::string to_string(const KernelCall& call);

/// Every amount times `factor`.
Work scaled(Work work, double factor);

}  // namespace twinrack
