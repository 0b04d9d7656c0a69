#include "simgrid/launch/this_machine.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <stdexcept>

#include <hwloc.h>
#include <unistd.h>

#include "model/base/text.hpp"
#include "simgrid/launch/cgroups.hpp"
#include "simgrid/launch/free_memory.hpp"

namespace twinrack {
namespace {

std::string own_host_name() {
  if (const char* const slurm_name = std::getenv("SLURMD_NODENAME")) return slurm_name;
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// A container may see every core of its host, and have the time of only a few.
int within_cpu_quota(int cores) {
  for (const std::filesystem::path& group : own_cgroups()) {
    std::ifstream file(group / "cpu.max");
    double quota = 0;
    if (double period = 0; file >> quota >> period)
      cores = static_cast<int>(std::clamp<double>(quota / period, 1, cores));
  }
  return cores;
}

}  // namespace

Machine this_machine() {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) throw std::runtime_error("hwloc cannot start");
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(topology, hwloc_topology_destroy);
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM | HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING);
  if (hwloc_topology_load(topology) != 0) throw std::runtime_error("hwloc cannot read this machine's topology");
  const auto count = [topology](hwloc_obj_type_t type) {
    return std::max(1, hwloc_get_nbobjs_by_type(topology, type));
  };

  const int cores = count(HWLOC_OBJ_CORE);
  Machine machine{.name = own_host_name(),
                  .processor = "an unknown processor",
                  .sockets = count(HWLOC_OBJ_PACKAGE),
                  .cores = within_cpu_quota(cores),
                  .memory = {static_cast<std::int64_t>(hwloc_get_root_obj(topology)->total_memory >> 20)},
                  .free_memory = free_memory()};
  if (machine.cores == cores) machine.threads_per_core = std::max(1, count(HWLOC_OBJ_PU) / cores);
  if (machine.cores < cores || cores % machine.sockets != 0) machine.sockets = 1;
  if (hwloc_obj* const package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0)) {
    if (const char* const model = hwloc_obj_get_info_by_name(package, "CPUModel")) machine.processor = trimmed(model);
  }
  for (const hwloc_obj_type_t level : {HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE}) {
    const hwloc_obj* const cache = hwloc_get_obj_by_type(topology, level, 0);
    if (cache == nullptr) continue;
    machine.last_cache = Bytes{static_cast<double>(cache->attr->cache.size)};
    machine.last_caches = std::max(1, count(level) * machine.cores / cores);
  }
  return machine;
}

}  // namespace twinrack
