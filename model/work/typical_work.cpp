#include "model/work/typical_work.hpp"

#include <algorithm>
#include <unordered_map>

#include "model/scheduler/placement/shaping.hpp"
#include "model/work/steps.hpp"
#include "model/workload/random.hpp"

namespace twinrack {
namespace {

/// The parts of a runtime. Computing takes the rest.
struct Shares {
  double memory = 0, network = 0, gpu = 0, storage = 0;
};

Shares draw_shares(const Tres& held, int ranks, double part_of_cluster, Random& random) {
  Shares shares;
  if (held.gpus > 0) {
    shares = {.memory = 0.02, .gpu = random.one_of({0.5, 0.75, 0.85, 0.9})};
  } else if (ranks > 1) {
    shares = {.memory = random.one_of({0.1, 0.3, 0.5}), .network = random.one_of({0.05, 0.1, 0.2})};
  } else {
    shares.memory = random.one_of({0.02, 0.05, 0.1, 0.2});
  }
  // So that a full cluster, of any size, keeps its file server about a third busy.
  shares.storage = std::min(0.08, part_of_cluster * random.one_of({0.1, 0.2, 0.3, 0.8}));
  return shares;
}

Work draw_work(const Job& job, const Placement& placement, const Cluster& cluster, std::int64_t all_cores,
               Random& random) {
  const Tres held = tres_of(placement);
  int cores = 0;
  for (const Share& share : placement) cores += share.cores * share.node_count;
  const int ranks = std::max(1, job.resources.tasks);
  // Some ask for more cores than their program uses.
  const int threads = ranks > 1 ? ranks : std::max(1, cores / random.one_of({1, 1, 1, 1, 1, 2, 4}));
  const NodeUses uses = lay_out(placement, ranks, threads);
  const Shares shares = draw_shares(held, ranks, static_cast<double>(cores) / static_cast<double>(all_cores), random);

  const Work nothing{.serial = ranks > 1 ? 0 : random.one_of({0.0, 0.01, 0.03}), .threads = threads, .ranks = ranks};
  // `part` with its amounts set so that it takes `share` of a second.
  const auto taking = [&](double share, auto add_part) {
    Work part = nothing;
    add_part(part);
    const Seconds time = time_alone(part, cluster, uses);
    return scaled(part, time > Seconds{} ? share / time.value : 0);
  };
  const Exchange exchange = random.one_of<Exchange>(
      {{Pattern::Halo, Bytes{1e6}}, {Pattern::Allreduce, Bytes{1e3}}, {Pattern::AllToAll, Bytes{1e4}}});
  Work work =
      taking(1 - shares.memory - shares.network - shares.gpu - shares.storage, [](Work& part) { part.flops = {1}; });
  work.stream = taking(shares.memory, [](Work& part) { part.stream = {1}; }).stream;
  if (ranks > 1) work.mpi = taking(shares.network, [&](Work& part) { part.mpi = {exchange}; }).mpi;
  work.gpu = taking(shares.gpu, [](Work& part) {
               part.gpu = {.flops = {100}, .stream = {10}, .copy = {0.02}, .peer = {0.1}};
             }).gpu;
  const Work files = taking(shares.storage, [](Work& part) {
    part.read = {2};
    part.write = {1};
  });
  work.read = files.read;
  work.write = files.write;
  if (held.memory.value > held.nodes) work.peak_memory = held.memory * random.one_of({2, 4, 6, 8, 9}) / 10;
  return work;
}

struct ScriptKey {
  Symbol name, user, partition;
  ResourceRequest resources;

  bool operator==(const ScriptKey&) const = default;
  struct Hash {
    std::size_t operator()(const ScriptKey& script) const {
      return ResourceRequest::Hash{}(script.resources) ^ script.name.hash() * 31 ^ script.user.hash();
    }
  };
};

}  // namespace

void give_typical_work(Workload& workload, const Cluster& cluster, std::uint64_t seed) {
  Random random(seed);
  Selector selector(cluster);
  std::unordered_map<ScriptKey, int, ScriptKey::Hash> programs;
  for (Job& job : workload.jobs) {
    const auto [known, is_new] = programs.try_emplace({job.name, job.user, job.partition, job.resources}, -1);
    if (is_new) {
      const auto partition = static_cast<int>(cluster.find_partition(job.partition) - cluster.partitions.data());
      const Shape shape = shape_request(job.resources, partition, false, selector);
      if (Placement placement; selector.select(shape, selector.idle(), shape.nodes, placement)) {
        known->second = static_cast<int>(workload.programs.size());
        workload.programs.push_back({draw_work(job, placement, cluster, selector.idle().free_cores(), random), true});
      }
    }
    job.program = known->second;
  }
}

}  // namespace twinrack
