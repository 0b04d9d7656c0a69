#pragma once

#include <memory>

#include "model/scheduler/controller/controller.hpp"

namespace twinrack {

/// What sets one policy apart: when it looks at the queue, and which jobs it lets overtake.
class Strategy {
public:
  virtual ~Strategy() = default;

  /// Starts what should start at this moment.
  virtual void schedule() = 0;
  /// When it next wants to run if nothing happens before.
  virtual Seconds next_wakeup() const { return never; }
};

/// With `exhaustive`, every periodic pass runs in full, also where it provably changes nothing.
std::unique_ptr<Strategy> make_slurm_strategy(Controller& controller, bool exhaustive);
/// With `has_actions`, nodes may go down or be reserved, so that plans must name them.
std::unique_ptr<Strategy> make_textbook_strategy(Controller& controller, bool has_actions);

}  // namespace twinrack
