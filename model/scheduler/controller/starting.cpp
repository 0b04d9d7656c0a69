#include "model/scheduler/controller/starting.hpp"

#include <algorithm>
#include <tuple>

#include "model/scheduler/controller/lifecycle.hpp"

namespace twinrack {
namespace {

bool outranks_partition(const Controller& controller, const Entry& entry, int partition) {
  const std::vector<Partition>& all = controller.cluster.partitions;
  return all[entry.shape->partition].priority_tier > all[partition].priority_tier &&
         all[partition].preempt_mode != PreemptMode::Off;
}

bool outranks_qos(const Controller& controller, const Entry& entry, int qos) {
  const std::vector<Qos>& all = controller.directory.qos();
  return qos != entry.owner->member.qos && std::ranges::count(all[entry.owner->member.qos].preempts, all[qos].name) > 0;
}

/// Those that lose nothing more come first; then the lowest tier or QOS, the smallest, the oldest.
std::vector<Victim> possible_victims(const Controller& controller, const Entry& entry, const NodeSet& nodes) {
  std::vector<Victim> victims;
  for (const Running& job : controller.running) {
    const PreemptMode mode = mode_against(controller, entry, job);
    if (mode == PreemptMode::Off) continue;
    const std::span<const Share> shares = controller.shares_of(job);
    if (lies_on(shares, nodes)) victims.push_back({job, mode, shares});
  }
  std::ranges::sort(victims, {}, [&](const Victim& victim) {
    const Running& job = victim.job;
    const double standing = controller.cluster.slurm.preempt_type == PreemptType::Qos
                                ? controller.directory.qos()[job.owner->member.qos].priority
                                : controller.cluster.partitions[job.shape->partition].priority_tier;
    const bool unharmed = job.preemptor == no_attempt && controller.status[job.job].phase == Phase::Running;
    return std::tuple(unharmed, standing, controller.history.attempts[job.attempt].tres.nodes, job.job);
  });
  return victims;
}

/// Leaves in `victims` the fewest that make room, and tells whether there are such.
bool choose_victims(Controller& controller, const Entry& entry, const NodeSet& nodes, Books books,
                    std::vector<Victim>& victims, Placement& placement) {
  for (std::size_t count = 0; count < victims.size();) {
    victims[count++].release(books);
    if (!controller.selector.select(*entry.shape, books, nodes, placement)) continue;
    victims.resize(count);
    while (count-- > 0) {
      victims[count].restore(books);
      if (books.holds(placement)) {
        victims.erase(victims.begin() + static_cast<std::ptrdiff_t>(count));
      } else {
        victims[count].release(books);
      }
    }
    return true;
  }
  return false;
}

/// Starts the grace time of the victims that have one, and tells whether any has.
bool grant_grace(Controller& controller, const Entry& entry, const std::vector<Victim>& victims) {
  bool any = false;
  for (const Victim& victim : victims) {
    const Running& job = victim.job;
    const Seconds grace = controller.cluster.slurm.preempt_type == PreemptType::Qos
                              ? controller.directory.qos()[job.owner->member.qos].grace_time
                              : controller.cluster.partitions[job.shape->partition].grace_time;
    if (grace.value == 0 || victim.mode == PreemptMode::Suspend) continue;
    any = true;
    if (job.preemptor != no_attempt) continue;
    set_preemptor(controller, job.job, controller.status[entry.job].attempt, controller.now + grace);
    controller.changed = true;
  }
  return any;
}

/// The books with no more free on a node than the partition's MaxCPUsPerNode leaves to its jobs.
Books within_node_cap(const Controller& controller, int partition) {
  const Cluster& cluster = controller.cluster;
  std::vector<int> used(cluster.nodes.size());
  for (const Running& job : controller.running) {
    if (job.shape->partition != partition) continue;
    for (const Share& share : controller.shares_of(job)) {
      for (NodeId node = share.first_node; node < end_node(share); ++node) used[node] += share.cpus;
    }
  }
  std::vector<Vacancy> nodes;
  controller.books.for_each([&](Vacancy vacancy, NodeId first, NodeId end) {
    for (const int free = vacancy.cores; first < end; ++first) {
      const int left = cluster.partitions[partition].max_cpus_per_node - used[first];
      vacancy.cores = std::min(free, left / cluster.groups[vacancy.group].cpus_per_core);
      nodes.push_back(vacancy);
    }
  });
  return Books(nodes);
}

}  // namespace

bool may_preempt(const Controller& controller, const Entry& entry) {
  const PreemptType type = controller.cluster.slurm.preempt_type;
  if (type == PreemptType::None || controller.policy != Policy::Slurm) return false;
  if (type == PreemptType::Qos) {
    for (int qos = 0; qos < std::ssize(controller.running_in_qos); ++qos) {
      if (controller.running_in_qos[qos] > 0 && outranks_qos(controller, entry, qos)) return true;
    }
    return false;
  }
  for (int partition = 0; partition < std::ssize(controller.partitions); ++partition) {
    if (controller.partitions[partition].running_jobs > 0 && outranks_partition(controller, entry, partition))
      return true;
  }
  return false;
}

PreemptMode mode_against(const Controller& controller, const Entry& entry, const Running& job) {
  const SlurmSettings& slurm = controller.cluster.slurm;
  const bool outranks = slurm.preempt_type == PreemptType::Qos
                            ? outranks_qos(controller, entry, job.owner->member.qos)
                            : outranks_partition(controller, entry, job.shape->partition);
  if (!outranks) return PreemptMode::Off;
  const PreemptMode mode = preempt_mode_of(controller, job);
  const auto suspension = std::ranges::find(controller.suspensions, job.job, &Controller::Suspension::job);
  if (suspension != controller.suspensions.end() && suspension->by_admin) return PreemptMode::Off;
  const bool exempt = controller.now < controller.history.attempts[job.attempt].start + slurm.preempt_exempt_time;
  return exempt && mode != PreemptMode::Suspend ? PreemptMode::Off : mode;
}

StartResult try_start(Controller& controller, const Entry& entry, const NodeSet& nodes, StartedBy by,
                      Placement& placement) {
  const Shape& shape = *entry.shape;
  const bool capped = shape.node_max_cpus != no_limit;
  const Books capped_books = capped ? within_node_cap(controller, shape.partition) : Books();
  const Books& books = capped ? capped_books : controller.books;

  std::vector<Victim> victims;
  if (!controller.selector.select(shape, books, nodes, placement)) {
    if (!may_preempt(controller, entry)) return {};
    victims = possible_victims(controller, entry, nodes);
    if (!choose_victims(controller, entry, nodes, books, victims, placement)) return {};
  }
  if (const LimitSet& limits = entry.owner->limits; !limits.empty()) {
    if (const Limit* limit = limits.blocking(tres_of(placement), entry.time_limit, placement)) return {.limit = limit};
  }
  if (!victims.empty() && !controller.jobs[entry.job].recorded.cancelled_while_pending) {
    if (grant_grace(controller, entry, victims)) return {};
    for (const Victim& victim : victims) preempt_job(controller, victim.job.job, controller.status[entry.job].attempt);
  }
  start_job(controller, entry, placement, by);
  return {.left_queue = true};
}

}  // namespace twinrack
