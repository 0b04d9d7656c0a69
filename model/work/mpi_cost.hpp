#pragma once

#include "model/work/layout.hpp"
#include "model/work/work.hpp"

namespace twinrack {

/// Of all the repeats of an exchange.
struct ExchangeCost {
  Seconds alone;       ///< With no other job on the network, and no leaf switch's uplink in the way.
  Bytes sent_by_node;  ///< What each node sends over its link, and receives.
  Bytes sent_by_leaf;  ///< The part of that which leaves its leaf switch.

  ExchangeCost& operator+=(const ExchangeCost& more) {
    alone += more.alone;
    sent_by_node += more.sent_by_node;
    sent_by_leaf += more.sent_by_leaf;
    return *this;
  }
};

ExchangeCost exchange_cost(const Exchange& exchange, const Cluster& cluster, const NodeUses& uses);

}  // namespace twinrack
