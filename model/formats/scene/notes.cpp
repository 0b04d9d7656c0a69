#include "model/formats/scene/notes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "model/formats/platform/hardware_figures.hpp"
#include "model/formats/yaml.hpp"

namespace twinrack {
namespace {

void note_missing_accounts(Scene& scene) {
  if (!scene.cluster.slurm.enforce_associations || !scene.cluster.accounting.associations.empty()) return;
  scene.notes.emplace_back(
      "AccountingStorageEnforce is not enforced for users and accounts, because none are given: any may submit, "
      "with no limits of their own. Give the output of `sacctmgr dump` with --accounts");
}

void note_ignored_scheduling(Scene& scene) {
  if (scene.policy == Policy::Slurm) return;
  const Cluster& cluster = scene.cluster;
  const PrioritySettings& priority = cluster.slurm.priority;
  const double weights = priority.age_weight + priority.association_weight + priority.fair_share_weight +
                         priority.job_size_weight + priority.partition_weight + priority.qos_weight;
  std::vector<std::string_view> ignored;
  if (cluster.slurm.preempt_type != PreemptType::None) ignored.emplace_back("preemption");
  if (std::ranges::adjacent_find(cluster.partitions, std::not_equal_to{}, &Partition::priority_tier) !=
      cluster.partitions.end()) {
    ignored.emplace_back("partition tiers");
  }
  if (priority.multifactor && weights > 0) ignored.emplace_back("priority weights");
  if (ignored.empty()) return;
  scene.notes.push_back(fmt::format("the policy {} goes by order of submission, and ignores the platform's {}",
                                    to_string(scene.policy), fmt::join(ignored, ", ")));
}

bool changes_speeds(const Field& platform, const Field& baseline) {
  const auto differs = [](const Field& after, const Field& before) {
    return after && (!before || to_yaml(after.document()) != to_yaml(before.document()));
  };
  for (const Field& group : platform["nodes"].entries()) {
    const Field before = baseline["nodes"][group.key()];
    for (const std::string_view key : node_figure_keys) {
      if (key != "power" && key != "gpu" && differs(group[key], before[key])) return true;
    }
    for (const Field& figure : group["gpu"].entries()) {
      if (figure.key() != "power" && differs(figure, before["gpu"][figure.key()])) return true;
    }
  }
  for (const std::string_view service : {"network", "storage"}) {
    for (const Field& figure : platform[service].entries()) {
      if (figure.key() != "name" && differs(figure, baseline[service][figure.key()])) return true;
    }
  }
  return false;
}

void note_fixed_runtimes(const Field& platform, const Field& baseline, Scene& scene) {
  if (!scene.workload.programs.empty() || !scene.classes.empty() || !changes_speeds(platform, baseline)) return;
  scene.notes.emplace_back(
      "the changed speeds or bandwidths change no runtime, because every job's is recorded or fixed. Give logged "
      "jobs `classes` in a scene, and other jobs `work`");
}

/// Where a node group's figures for a bottleneck are written: a key, and a key below it if it is a map.
std::vector<std::pair<std::string_view, std::string_view>> figures_behind(Bottleneck bottleneck) {
  switch (bottleneck) {
    case Bottleneck::Compute: return {{"speed", ""}};
    case Bottleneck::Memory: return {{"memory_bandwidth", ""}, {"core_memory_bandwidth", ""}};
    case Bottleneck::Network: return {{"local_mpi", "bandwidth"}};
    case Bottleneck::Latency: return {{"local_mpi", "latency"}};
    case Bottleneck::Gpu: return {{"gpu", "speed"}};
    case Bottleneck::GpuMemory: return {{"gpu", "memory_bandwidth"}};
    case Bottleneck::Storage: break;
  }
  return {};
}

/// The figures that are left out, of those groups whose runtimes differ from the baseline's because of them.
class AssumedFigures {
public:
  AssumedFigures(const Field& platform, const Field& baseline, const Scene& scene)
      : nodes_(platform["nodes"]),
        baseline_nodes_(baseline["nodes"]),
        cluster_(scene.cluster),
        baseline_(scene.baseline ? *scene.baseline : scene.cluster) {}

  void add(Bottleneck bottleneck, const Partition& partition) {
    std::set<int> groups;
    for (const NodeId node : partition.nodes) groups.insert(cluster_.nodes[node].group);
    for (const int index : groups) {
      const NodeGroup& group = cluster_.groups[index];
      if ((bottleneck == Bottleneck::Gpu || bottleneck == Bottleneck::GpuMemory) && group.gpu_count() == 0) continue;
      const NodeGroup& before = counterpart(group, partition.name, baseline_);
      if (pace(bottleneck, cluster_, group, true) == pace(bottleneck, baseline_, before, true)) continue;
      add_missing(bottleneck, nodes_[group.name], "nodes." + group.name);
      add_missing(bottleneck, baseline_nodes_[before.name], "the baseline's nodes." + before.name);
    }
  }

  void write_notes(std::vector<std::string>& notes) const {
    for (const auto& [group, keys] : missing_) {
      notes.push_back(fmt::format("{} gives no {}, so the change in runtimes rests on assumed figures", group,
                                  fmt::join(keys, " or ")));
    }
  }

private:
  void add_missing(Bottleneck bottleneck, const Field& group, const std::string& label) {
    for (const auto& [key, below] : figures_behind(bottleneck)) {
      if (below.empty() ? !group[key] : !group[key][below])
        missing_[label].insert(fmt::format("{}{}{}", key, below.empty() ? "" : ".", below));
    }
  }

  Field nodes_, baseline_nodes_;
  const Cluster& cluster_;
  const Cluster& baseline_;
  std::map<std::string, std::set<std::string>> missing_;
};

void note_assumed_hardware(const Field& platform, const Field& baseline, Scene& scene) {
  const auto gives_figures = [](const Field& group) {
    return std::ranges::any_of(node_figure_keys, [&](std::string_view key) { return bool{group[key]}; });
  };
  const bool has_work = !scene.workload.programs.empty();
  if (has_work && std::ranges::none_of(platform["nodes"].entries(), gives_figures)) {
    scene.notes.emplace_back(
        "the platform gives no speeds or bandwidths for its nodes, so runtimes rest on assumed ones; "
        "`twinrack calibrate` measures them");
    return;
  }
  if (!scene.baseline) return;
  AssumedFigures assumed(platform, baseline, scene);
  for (const Partition& partition : scene.cluster.partitions) {
    for (std::size_t i = 0; i < bottleneck_names.size(); ++i) {
      const auto depends = [&](const ApplicationClass& kind) {
        return kind.shares.at(i) > 0 && kind.matches_partition(partition.name);
      };
      if (has_work || std::ranges::any_of(scene.classes, depends)) assumed.add(static_cast<Bottleneck>(i), partition);
    }
  }
  assumed.write_notes(scene.notes);
}

}  // namespace

void note_silent_inputs(const Field& platform, const Field& baseline, Scene& scene) {
  note_missing_accounts(scene);
  note_ignored_scheduling(scene);
  note_fixed_runtimes(platform, baseline, scene);
  note_assumed_hardware(platform, baseline, scene);
}

}  // namespace twinrack
