#include "model/cluster/hardware.hpp"

namespace twinrack {

Seconds MessageCost::overhead(Bytes size) const {
  Overhead below;
  for (const Overhead& above : overheads) {
    if (size < above.size)
      return below.time + (above.time - below.time) * ((size - below.size) / (above.size - below.size));
    below = above;
  }
  return below.time;
}

}  // namespace twinrack
