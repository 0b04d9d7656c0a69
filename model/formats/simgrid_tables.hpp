#pragma once

#include <string>

#include "model/cluster/hardware.hpp"

namespace twinrack {

/// Message costs as SMPI's settings spell them. A row holds for messages above its size, on every route.
struct MessageTables {
  std::string latency_factors;    ///< "SIZE:FACTOR;..." on a route's latency.
  std::string receive_overheads;  ///< "SIZE:SECONDS:0;...", which only eager messages pay.
};

/// The tables reproduce `fabric` at every size, and `local` as far as an eager message's two terms can.
MessageTables message_tables(const MessageCost& fabric, const MessageCost& local);

/// What the links of a route must add up to for those tables.
Seconds route_latency(const MessageCost& cost);

}  // namespace twinrack
