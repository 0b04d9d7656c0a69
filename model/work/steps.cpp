#include "model/work/steps.hpp"

#include <algorithm>
#include <map>

#include "model/work/mpi_cost.hpp"

namespace twinrack {
namespace {

class StepMaker {
public:
  StepMaker(const Work& work, const Cluster& cluster, const NodeUses& uses)
      : work_(work), cluster_(cluster), uses_(uses) {
    for (const NodeUse& use : uses) {
      threads_ += use.threads;
      busy_cores_ += use.busy_cores();
    }
  }

  std::vector<Step> steps() && {
    add_storage(work_.read, Flow::Through::FromStorage, cluster_.file_server().read_bandwidth);
    add_compute();
    add_memory();
    add_mpi();
    add_gpus();
    add_scratch();
    add_storage(work_.write, Flow::Through::ToStorage, cluster_.file_server().write_bandwidth);
    return std::move(steps_);
  }

private:
  const NodeFigures& figures(const NodeUse& use) const { return cluster_.group_of(use.node).figures; }
  double part_of(const NodeUse& use) const { return use.threads / threads_; }
  void add(Step step) {
    if (step.alone > Seconds{}) steps_.push_back(std::move(step));
  }

  void add_compute() {
    if (work_.flops == Flops{}) return;
    Seconds parallel;
    for (const NodeUse& use : uses_) {
      const double cores = effective_cores(use.threads, use.cores, cluster_.group_of(use.node));
      parallel =
          std::max(parallel, work_.flops * ((1 - work_.serial) * part_of(use) / cores) / figures(use).core_speed);
    }
    const Seconds serial = work_.flops * work_.serial / figures(uses_.front()).core_speed;
    add({.activity = Activity::Compute,
         .alone = serial + parallel,
         .busy_cores = (serial + parallel * busy_cores_) / (serial + parallel)});
  }

  void add_memory() {
    if (work_.stream == Bytes{}) return;
    Step step{.activity = Activity::Memory, .busy_cores = busy_cores_};
    for (const NodeUse& use : uses_) {
      const BytesPerSecond most =
          std::min(figures(use).memory_bandwidth, figures(use).core_memory_bandwidth * use.busy_cores());
      step.flows.push_back(
          {.node = use.node, .amount = work_.stream * part_of(use), .most = most, .weight = use.busy_cores()});
      step.alone = std::max(step.alone, step.flows.back().amount / most);
    }
    add(std::move(step));
  }

  /// What crosses links is one flow from each node, and one more where it leaves the leaf. The rest is latency.
  void add_mpi() {
    ExchangeCost total;
    for (const Exchange& exchange : work_.mpi) total += exchange_cost(exchange, cluster_, uses_);
    // MPI polls while it waits, so the cores stay busy.
    Step step{.activity = Activity::Network, .busy_cores = busy_cores_};
    Seconds on_links;
    if (total.sent_by_node > Bytes{}) {
      for (const NodeUse& use : uses_) on_links = std::max(on_links, total.sent_by_node / cluster_.link_of(use.node));
      step.flows = ring_flows(total);
      step.alone = std::max(on_links, time_on_uplinks(step.flows));
    }
    add(std::move(step));
    add({.activity = Activity::Network, .alone = total.alone - on_links, .busy_cores = busy_cores_});
  }

  /// Each node sends to the next on its leaf, and to its counterpart on the next leaf.
  std::vector<Flow> ring_flows(const ExchangeCost& cost) const {
    std::map<int, std::vector<NodeId>> leaves;
    for (const NodeUse& use : uses_) leaves[cluster_.leaf_of(use.node)].push_back(use.node);
    std::vector<Flow> flows;
    for (auto leaf = leaves.begin(); leaf != leaves.end(); ++leaf) {
      const std::vector<NodeId>& own = leaf->second;
      const std::vector<NodeId>& next = (std::next(leaf) == leaves.end() ? leaves.begin() : std::next(leaf))->second;
      const Bytes leaving = leaves.size() == 1 ? Bytes{} : own.size() == 1 ? cost.sent_by_node : cost.sent_by_leaf;
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (leaving > Bytes{}) flows.push_back({Flow::Through::Network, own[i], next[i % next.size()], leaving});
        if (leaving < cost.sent_by_node)
          flows.push_back({Flow::Through::Network, own[i], own[(i + 1) % own.size()], cost.sent_by_node - leaving});
      }
    }
    return flows;
  }

  Seconds time_on_uplinks(const std::vector<Flow>& flows) const {
    if (cluster_.network().nodes_per_leaf == 0) return {};
    std::map<int, Bytes> up;
    Seconds longest;
    for (const Flow& flow : flows) {
      if (flow.through == Flow::Through::Network && cluster_.leaf_of(flow.node) == cluster_.leaf_of(flow.peer))
        continue;
      longest = std::max(longest, (up[cluster_.leaf_of(flow.node)] += flow.amount) / cluster_.network().uplink());
    }
    return longest;
  }

  void add_gpus() {
    int gpus = 0;
    const GpuFigures* gpu = nullptr;
    for (const NodeUse& use : uses_) {
      gpus += use.gpus;
      if (use.gpus > 0 && (gpu == nullptr || figures(use).gpu.speed < gpu->speed)) gpu = &figures(use).gpu;
    }
    const Work::OnGpus& work = work_.gpu;
    if (gpu == nullptr) return;
    if (work.used > 0) gpus = std::min(gpus, work.used);
    const Seconds between = gpus == 1 ? Seconds{} : work.peer / gpu->nvlink.value_or(gpu->pcie);
    const Seconds on_one =
        work.flops / gpu->speed + work.stream / gpu->memory_bandwidth + work.copy / gpu->pcie + between;
    // One host thread waits on each GPU.
    add({.activity = Activity::Gpu,
         .alone = on_one / gpus,
         .busy_cores = std::min<double>(gpus, busy_cores_),
         .busy_gpus = gpus});
  }

  void add_scratch() {
    if (work_.scratch_read + work_.scratch_write == Bytes{}) return;
    Step step{.activity = Activity::Scratch};
    for (const NodeUse& use : uses_) {
      const Disks& disk = figures(use).scratch;
      const Bytes amount =
          (work_.scratch_read + work_.scratch_write * (disk.read_bandwidth / disk.write_bandwidth)) * part_of(use);
      step.flows.push_back({.through = Flow::Through::Scratch, .node = use.node, .amount = amount});
      step.alone = std::max(step.alone, amount / disk.read_bandwidth);
    }
    add(std::move(step));
  }

  void add_storage(Bytes amount, Flow::Through through, BytesPerSecond disks) {
    if (amount == Bytes{}) return;
    Step step{.activity = Activity::Storage, .alone = amount / std::min(disks, cluster_.network().bandwidth)};
    for (const NodeUse& use : uses_) {
      step.flows.push_back({.through = through, .node = use.node, .amount = amount * part_of(use)});
      step.alone = std::max(step.alone, step.flows.back().amount / cluster_.link_of(use.node));
    }
    step.alone = std::max(step.alone, time_on_uplinks(step.flows));
    add(std::move(step));
  }

  const Work& work_;
  const Cluster& cluster_;
  const NodeUses& uses_;
  double threads_ = 0, busy_cores_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

double effective_cores(double threads, int cores, const NodeGroup& group) {
  if (threads <= cores) return threads;
  const double extra_threads = (group.threads_per_core - 1.0) * cores;
  return extra_threads == 0
             ? cores
             : cores * (1 + (group.figures.smt_gain - 1) * std::min(1.0, (threads - cores) / extra_threads));
}

std::vector<Step> steps_of(const Work& work, const Cluster& cluster, const NodeUses& uses) {
  return StepMaker(work, cluster, uses).steps();
}

std::vector<Step> login_steps_of(const Work& work, const Cluster& cluster, int login) {
  std::vector<Step> steps;
  const auto add_storage = [&](Bytes amount, Flow::Through through, BytesPerSecond disks) {
    if (amount == Bytes{}) return;
    steps.push_back(
        {Activity::Storage, amount / std::min(disks, cluster.network().bandwidth), {{through, login_node, 0, amount}}});
  };
  const auto add_compute = [&](Flops flops, int threads) {
    const double cores = std::min(threads, cluster.login_at(login).cores);
    const FlopsPerSecond speed = cluster.login_at(login).core_speed * cores;
    const Flow flow{Flow::Through::LoginCores, login_node, login, {flops.value}, {speed.value}, threads};
    if (flops > Flops{})
      steps.push_back({.activity = Activity::Compute, .alone = flops / speed, .flows = {flow}, .busy_cores = cores});
  };
  add_storage(work.read, Flow::Through::FromStorage, cluster.file_server().read_bandwidth);
  add_compute(work.flops * work.serial, 1);
  add_compute(work.flops * (1 - work.serial), std::max(1, work.threads));
  add_storage(work.write, Flow::Through::ToStorage, cluster.file_server().write_bandwidth);
  return steps;
}

Seconds total_time(const std::vector<Step>& steps) {
  Seconds total;
  for (const Step& step : steps) total += step.alone;
  return total;
}

Seconds time_alone(const Work& work, const Cluster& cluster, const NodeUses& uses) {
  return total_time(steps_of(work, cluster, uses));
}

}  // namespace twinrack
