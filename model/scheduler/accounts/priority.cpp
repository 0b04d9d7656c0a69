#include "model/scheduler/accounts/priority.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace twinrack {
namespace {

double fraction(double part, double whole) { return whole > 0 ? part / whole : 0; }

struct Amounts {
  double cpu, memory, gpu, node;

  explicit Amounts(const Tres& tres)
      : cpu(static_cast<double>(tres.cpus)),
        memory(static_cast<double>(tres.memory.value)),
        gpu(static_cast<double>(tres.gpus)),
        node(static_cast<double>(tres.nodes)) {}
};

}  // namespace

Priorities::Priorities(const Cluster& cluster, const Directory& directory, Calendar calendar, bool in_submit_order)
    : cluster_(cluster),
      directory_(directory),
      settings_(cluster.slurm.priority),
      fair_share_(directory.associations(), settings_, calendar, cluster.accounting.usage_as_of),
      in_submit_order_(in_submit_order),
      multifactor_(settings_.multifactor && !in_submit_order),
      capacity_(cluster.capacity()) {
  const TresWeights& tres = settings_.tres_weights;
  weighted_ = multifactor_ && settings_.age_weight + settings_.association_weight + settings_.fair_share_weight +
                                      settings_.job_size_weight + settings_.partition_weight + settings_.qos_weight +
                                      tres.cpu + tres.memory + tres.gpu + tres.node >
                                  0;
  if (!weighted_) return;
  for (const Association& association : directory.associations())
    top_association_ = std::max(top_association_, association.priority);
  for (const Qos& qos : directory.qos()) top_qos_ = std::max(top_qos_, qos.priority);
  for (const Partition& partition : cluster.partitions) {
    top_partition_ = std::max<double>(top_partition_, partition.priority_job_factor);
    Tres& total = partition_capacity_.emplace_back();
    for (const NodeId node : partition.nodes) total += cluster.group_of(node).tres();
  }
}

Seconds Priorities::last_calculation(Seconds now) const {
  return settings_.calc_period * std::floor(now / settings_.calc_period);
}

double Priorities::job_size(const Shape& shape, Seconds time_limit) const {
  const Amounts all(capacity_);
  const double cpus = static_cast<double>(shape.least.cpus) / all.cpu;
  const double nodes = shape.min_nodes / all.node;
  const double size =
      settings_.small_relative_to_time ? std::max(cpus, nodes) / (time_limit / minute) : (cpus + nodes) / 2;
  return std::clamp(settings_.favor_small ? 1 - size : size, 0.0, 1.0);
}

PriorityParts Priorities::fixed_parts(const Directory::Membership& member, const Shape& shape, Seconds time_limit,
                                      int nice) const {
  PriorityParts parts{.nice = in_submit_order_ ? 0 : static_cast<float>(nice)};
  if (!weighted_) return parts;
  const auto weigh = [](double weight, double value, double top, bool raw) {
    return static_cast<float>(weight * (raw ? value : fraction(value, top)));
  };
  if (member.association >= 0) {
    parts.association = weigh(settings_.association_weight, directory_.associations()[member.association].priority,
                              top_association_, settings_.raw_association);
  }
  parts.job_size = static_cast<float>(settings_.job_size_weight * job_size(shape, time_limit));
  parts.partition = weigh(settings_.partition_weight, cluster_.partitions[shape.partition].priority_job_factor,
                          top_partition_, settings_.raw_partition);
  parts.qos = weigh(settings_.qos_weight, directory_.qos()[member.qos].priority, top_qos_, settings_.raw_qos);

  const TresWeights& weights = settings_.tres_weights;
  const Amounts asked(shape.least);
  const Amounts all(partition_capacity_[shape.partition]);
  const bool raw = settings_.raw_tres;
  parts.tres = weigh(weights.cpu, asked.cpu, all.cpu, raw) + weigh(weights.memory, asked.memory, all.memory, raw) +
               weigh(weights.gpu, asked.gpu, all.gpu, raw) + weigh(weights.node, asked.node, all.node, raw);
  return parts;
}

double Priorities::sum(const PriorityParts& parts) {
  return double{parts.age} + parts.association + parts.fair_share + parts.job_size + parts.partition + parts.qos +
         parts.tres - parts.nice;
}

void Priorities::count_usage(const Directory::Membership& member, const Partition& partition, const Tres& tres,
                             int sign, Seconds now) {
  if (!uses_fair_share(member.association)) return;
  const TresWeights weights = partition.billing_weights.value_or(TresWeights{.cpu = 1});
  const Amounts held(tres);
  const std::array parts{weights.cpu * held.cpu, weights.memory * held.memory, weights.gpu * held.gpu,
                         weights.node * held.node};
  const double billing = settings_.max_tres ? std::ranges::max(parts) : parts[0] + parts[1] + parts[2] + parts[3];
  const double rate = billing * directory_.qos()[member.qos].usage_factor;
  if (rate > 0) fair_share_.change_rate(member.association, sign * rate, now);
}

}  // namespace twinrack
