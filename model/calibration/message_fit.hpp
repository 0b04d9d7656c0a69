#pragma once

#include <optional>
#include <vector>

#include "model/cluster/hardware.hpp"

namespace twinrack {

/// What was measured at one message size: seconds one way, or bytes per second.
struct CurvePoint {
  Bytes size;
  double value = 0;
  std::optional<double> spread;  ///< Nothing if it was measured once.
};

/// Ascending by size, with no size twice.
using Curve = std::vector<CurvePoint>;

/// Below this size, a message's time says little about bandwidth.
inline constexpr Bytes large_message{65'536};

/// The cost that passes through each of the one-way `times`, or as near above as overheads of 0 allow. Its bandwidth is
/// the peak of `rates`; without them, what the large messages among `times` imply. What neither gives stays as assumed.
MessageCost fit_message_cost(const Curve& times, const Curve& rates, MessageCost assumed);

}  // namespace twinrack
