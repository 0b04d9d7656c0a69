#include "simgrid/simulation.hpp"

#include "simgrid/engine.hpp"

namespace twinrack {

Run simulate(Scene scene, const ProgressCallback& progress) {
  Engine engine(scene.cluster);
  return play_out(std::move(scene), engine, progress);
}

}  // namespace twinrack
