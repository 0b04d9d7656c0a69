#pragma once

#include <memory>
#include <optional>
#include <span>

#include "model/scheduler/controller/controller.hpp"

namespace twinrack {

/// Resources set aside for one job.
struct Booking {
  Interval when;
  std::int64_t cores = 0;  ///< Where only processors are counted.
  Placement shares;        ///< Where nodes are named.
};

/// The textbook policies' availability profile: what running jobs and reservations leave free over time.
class Plan {
public:
  virtual ~Plan() = default;

  /// Back to an idle cluster.
  virtual void clear() = 0;
  /// Forgets the past.
  virtual void advance() = 0;
  /// `sign` is 1 to set resources aside and -1 to give them back.
  virtual void book(const Booking& booking, int sign) = 0;
  virtual void book(std::span<const Share> shares, Interval when, int sign) = 0;

  /// The first start up to `latest` at which the entry fits for its whole duration.
  virtual std::optional<Booking> earliest(const Entry& entry, Seconds latest) = 0;
  /// Moves the entry's booking to an earlier start if there is one.
  virtual void bring_forward(const Entry& entry, Booking& booking) = 0;
};

/// Counts processors and leaves the choice of nodes to the start. Exact only where any processor serves any job.
std::unique_ptr<Plan> make_processor_plan(Controller& controller);
/// Sets aside cores, memory and GPUs on named nodes.
std::unique_ptr<Plan> make_node_plan(Controller& controller);

}  // namespace twinrack
