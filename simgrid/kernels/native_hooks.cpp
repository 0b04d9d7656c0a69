// On real cores work takes its own time, so there is nothing to account for.
#include <hwloc.h>

#include "simgrid/kernels/kernel.hpp"
#include "simgrid/kernels/openmp.hpp"

namespace twinrack::kernel {
namespace {

/// Gives each thread on this node a core of its own, if there are enough. Otherwise Linux may leave two that wait for
/// each other on one core. They are spaced evenly, so that they reach all the memory channels, as the model assumes.
/// A lone thread stays free to find an idle core. Failing only costs speed.
void bind_threads(int threads) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(node, &rank);
  MPI_Comm_size(node, &ranks);
  MPI_Comm_free(&node);
  hwloc_topology_t topology = nullptr;
  if (ranks * threads == 1 || hwloc_topology_init(&topology) != 0) return;
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM | HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING);
  const int cores = hwloc_topology_load(topology) == 0 ? hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE) : 0;
  if (ranks * threads <= cores) {
#pragma omp parallel
    {
      const int place = (rank * threads + omp_get_thread_num()) * cores / (ranks * threads);
      const hwloc_obj* const core = hwloc_get_obj_by_type(topology, HWLOC_OBJ_CORE, place);
      hwloc_set_cpubind(topology, core->cpuset, HWLOC_CPUBIND_THREAD);
    }
  }
  hwloc_topology_destroy(topology);
}

}  // namespace

void start_threads(const Call& call) {
  omp_set_dynamic(0);
  omp_set_num_threads(call.threads);
  bind_threads(call.threads);
}

void account(const Call& /*call*/, counts::Counts /*work*/) {}
void account_write(const Call& /*call*/, double /*bytes*/) {}

}  // namespace twinrack::kernel

#ifdef __SANITIZE_ADDRESS__
/// Open MPI leaks from plugins that it has unloaded by the end, so no suppression can name them.
extern "C" int __lsan_is_turned_off() { return 1; }
#endif
