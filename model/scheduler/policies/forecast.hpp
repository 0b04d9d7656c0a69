#pragma once

#include <cstddef>
#include <vector>

#include "model/scheduler/controller/controller.hpp"

namespace twinrack {

/// When and where a job could start if every running job used up its time limit: Slurm's "will run" test.
class Forecast {
public:
  explicit Forecast(Controller& controller) : controller_(controller) {}

  /// To be called whenever the running jobs have changed.
  void reset() {
    futures_in_use_ = 0;
    freed_.clear();
  }

  /// At least as many cores as are free on the whole cluster at `moment`, without preemption.
  std::int64_t free_cores_at(Seconds moment);

  /// The moment, or `never` if there is none up to `latest`.
  Seconds earliest(const Entry& entry, const NodeSet& nodes, Seconds latest, Placement& placement);

private:
  struct Future {
    std::size_t ended = 0;
    Books books;
  };

  /// The books once the first `ended` running jobs are gone.
  const Books& future(std::size_t ended);
  bool fits(const Entry& entry, const NodeSet& nodes, std::size_t ended, bool preempts, Placement& placement);

  Controller& controller_;
  std::vector<Future> futures_;
  std::size_t futures_in_use_ = 0;
  Books without_victims_;
  NodeCounter counter_;
  std::vector<std::int64_t> freed_;  ///< The free cores once so many running jobs have ended.
};

}  // namespace twinrack
