#include "simgrid/engine/engine.hpp"

#include <cmath>

#include <simgrid/s4u/Engine.hpp>
#include <xbt/log.h>

#include "simgrid/engine/platform.hpp"

namespace twinrack {
namespace {

simgrid::s4u::Engine* start_engine() {
  static simgrid::s4u::Engine* const engine = new simgrid::s4u::Engine("twinrack");
  xbt_log_control_set("root.thresh:warning");
  // The default model is TCP's, which makes a 1.2 µs InfiniBand hop take 15.6 µs.
  simgrid::s4u::Engine::set_config("network/model:CM02");
  return engine;
}

}  // namespace

Engine::Engine(const Cluster& cluster) : engine_(start_engine()) { build_platform(cluster); }

Seconds Engine::advance_to(Seconds moment) {
  if (moment.value > simgrid::s4u::Engine::get_clock()) engine_->run_until(moment.value);
  // SimGrid adds up steps, so a time with a fraction can come out wrong in its last bits.
  const Seconds now{simgrid::s4u::Engine::get_clock()};
  return std::abs((now - moment).value) < 1e-4 ? moment : now;
}

}  // namespace twinrack
