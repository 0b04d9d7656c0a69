#include "model/diagnosis/idle_split.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>

namespace twinrack {
namespace {

using Standing = Backlog::Standing;

/// Neighbouring nodes in one state, with idle cores or GPUs that nobody has claimed yet.
struct Patch {
  const Vacancy* vacancy = nullptr;
  NodeId first = 0, end = 0;
  double unclaimed = 0;
};

/// The claims on one of the two resources.
class Claims {
public:
  Claims(const Run& run, const NodeSnapshot& nodes, const Backlog& backlog, bool of_gpus, double& steps)
      : run_(run), backlog_(backlog), of_gpus_(of_gpus), steps_(steps) {
    nodes.idle.for_each(
        [&](const Vacancy& vacancy, NodeId first, NodeId end) { add_patches(nodes, vacancy, first, end); });
    for (const Backlog::Group* const group : backlog.wanting()) {
      const Shape& shape = group->check->shape();
      const bool stays_in_reservation = !run.history.attempts[group->example].reservation.empty();
      if (shape.impossible.empty() && !stays_in_reservation && !(of_gpus && shape.gpu_masks.empty()))
        claimants_.push_back({group, 1.0 * group->jobs});
    }
  }

  PerIdleCause<> settle() {
    const auto is_queued = [](const Backlog::Group& group) { return group.standing <= Standing::Queued; };
    // A node that suits a waiting job as it is says most about why it is idle, and one that is merely too full least.
    claim(is_queued, &Claims::usable);
    claim(is_queued, &Claims::stranded);
    claim(is_queued, &Claims::too_small);
    claim(std::not_fn(is_queued), &Claims::behind_limit);
    for (Claimant& claimant : claimants_) claimant.jobs = claimant.group->jobs;
    claim(is_queued, &Claims::behind_wall);
    for (const Patch& patch : patches_) split_[IdleCause::NoDemand] += patch.unclaimed;
    return split_;
  }

private:
  struct Claimant {
    const Backlog::Group* group = nullptr;
    double jobs = 0;  ///< That have not yet claimed their fill.
  };
  /// The nodes in one state that a job may claim, and why they are idle if it does.
  struct Verdict {
    IdleCause cause = IdleCause::Held;
    const NodeSet* nodes = nullptr;
  };
  using Rule = std::optional<Verdict> (Claims::*)(const Backlog::Group&, const Patch&) const;

  int idle_on(const Vacancy& vacancy) const {
    return of_gpus_ ? std::popcount(vacancy.gpus) : std::max(0, vacancy.cores);
  }

  void add_patches(const NodeSnapshot& nodes, const Vacancy& vacancy, NodeId first, NodeId end) {
    ++steps_;
    const double each = idle_on(vacancy);
    if (each == 0) return;
    for (NodeId node = first; node < end;) {
      const NodeId closed = std::min(nodes.out_of_service.first_in(node, end), nodes.reserved.first_in(node, end));
      // A patch lies within the same partitions throughout.
      while (node < closed) {
        NodeId stop = closed;
        for (int partition = 0; stop > node + 1 && partition < std::ssize(run_.cluster.partitions); ++partition) {
          const NodeSet& members = backlog_.selector().nodes_of(partition);
          stop = members.contains(node) ? members.first_not_in(node, stop) : members.first_in(node, stop);
        }
        patches_.push_back({&vacancy, node, stop, each * (stop - node)});
        node = stop;
      }
      for (; node < end && (nodes.out_of_service.contains(node) || nodes.reserved.contains(node)); ++node)
        split_[nodes.out_of_service.contains(node) ? IdleCause::Down : IdleCause::Reserved] += each;
    }
  }

  bool suits(const Shape& shape, const Vacancy& vacancy) const {
    return offer_on(shape, run_.cluster.groups[vacancy.group], vacancy).cpus > 0;
  }

  /// A job that a coming reservation keeps off these nodes leaves them to drain for it.
  static std::optional<Verdict> on_own_nodes(const RoomCheck& check, const Patch& patch, IdleCause cause) {
    return check.open().any_in(patch.first, patch.end) ? Verdict{cause, &check.open()}
                                                       : Verdict{IdleCause::Reserved, &check.up()};
  }

  std::optional<Verdict> usable(const Backlog::Group& group, const Patch& patch) const {
    if (!suits(group.check->shape(), *patch.vacancy)) return std::nullopt;
    return on_own_nodes(*group.check, patch, IdleCause::Held);
  }

  std::optional<Verdict> stranded(const Backlog::Group& group, const Patch& patch) const {
    const RoomCheck& check = *group.check;
    if (suits(check.without_memory(), *patch.vacancy)) return on_own_nodes(check, patch, IdleCause::Memory);
    Vacancy with_all_cores = *patch.vacancy;
    with_all_cores.cores = run_.cluster.groups[with_all_cores.group].cores;
    if (!(of_gpus_ ? suits(check.without_memory(), with_all_cores) : suits(check.cpus_only(), *patch.vacancy)))
      return std::nullopt;
    return on_own_nodes(check, patch, of_gpus_ ? IdleCause::Cpus : IdleCause::Gpus);
  }

  std::optional<Verdict> too_small(const Backlog::Group& group, const Patch& patch) const {
    return on_own_nodes(*group.check, patch, IdleCause::Held);
  }

  std::optional<Verdict> behind_limit(const Backlog::Group& group, const Patch& patch) const {
    if (!suits(group.check->shape(), *patch.vacancy)) return std::nullopt;
    return Verdict{IdleCause::Limit, &group.check->up()};
  }

  std::optional<Verdict> behind_wall(const Backlog::Group& group, const Patch& patch) const {
    const Shape& shape = group.check->shape();
    const ResourceRequest& request = run_.history.requests[run_.history.attempts[group.example].request];
    if (backlog_.selector().nodes_of(shape.partition).contains(patch.first) || !request.constraint.empty() ||
        !shape.required.empty() || !suits(shape, *patch.vacancy))
      return std::nullopt;
    return Verdict{IdleCause::Partition};
  }

  /// A job that takes half of a node's memory or GPUs puts half of its cores out of others' reach.
  double claim_of_one(const Shape& shape, const NodeGroup& node, IdleCause cause) const {
    const double whole = of_gpus_ ? node.gpu_count() : node.cores;
    const auto part = [&](std::int64_t taken, std::int64_t of) {
      return whole * static_cast<double>(taken) / static_cast<double>(std::max<std::int64_t>(of, 1));
    };
    const double own = of_gpus_ ? static_cast<double>(shape.least.gpus) : part(shape.least.cpus, node.cpus());
    if (cause == IdleCause::Memory) return std::max(own, part(shape.least.memory.value, node.memory.value));
    if (cause == IdleCause::Gpus) return std::max(own, part(shape.least.gpus, node.gpu_count()));
    if (cause == IdleCause::Cpus) return std::max(own, part(shape.least.cpus, node.cpus()));
    return own;
  }

  void claim(auto takes_part, Rule rule) {
    for (Claimant& claimant : claimants_) {
      if (!takes_part(*claimant.group)) continue;
      bool emptied_one = false;
      for (auto patch = patches_.begin(); claimant.jobs > 0 && patch != patches_.end(); ++patch) {
        ++steps_;
        const std::optional<Verdict> verdict = (this->*rule)(*claimant.group, *patch);
        if (!verdict) continue;
        int reachable = verdict->nodes == nullptr ? patch->end - patch->first : 0;
        if (verdict->nodes != nullptr)
          verdict->nodes->for_each_run(patch->first, patch->end,
                                       [&](NodeId from, NodeId to) { reachable += to - from; });
        const double each =
            claim_of_one(claimant.group->check->shape(), run_.cluster.groups[patch->vacancy->group], verdict->cause);
        const double available = std::min(patch->unclaimed, 1.0 * reachable * idle_on(*patch->vacancy));
        const double taken = std::min(available, claimant.jobs * each);
        claimant.jobs = taken < available ? 0 : claimant.jobs - taken / std::max(each, 1e-9);
        patch->unclaimed -= taken;
        split_[verdict->cause] += taken;
        emptied_one = emptied_one || patch->unclaimed <= 0;
      }
      if (emptied_one) std::erase_if(patches_, [](const Patch& patch) { return patch.unclaimed <= 0; });
    }
  }

  const Run& run_;
  const Backlog& backlog_;
  bool of_gpus_;
  double& steps_;
  std::vector<Patch> patches_;
  std::vector<Claimant> claimants_;
  PerIdleCause<> split_{};
};

}  // namespace

IdleSplit split_idle(const Run& run, const NodeSnapshot& nodes, const Backlog& backlog, double& steps) {
  return {Claims(run, nodes, backlog, false, steps).settle(), Claims(run, nodes, backlog, true, steps).settle()};
}

}  // namespace twinrack
