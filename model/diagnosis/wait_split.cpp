#include "model/diagnosis/wait_split.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace twinrack {
namespace {

constexpr int most_groups_asked = 24;

WaitCause cause_of(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::Cpus:
    case Obstacle::Scattered: return WaitCause::Cpus;
    case Obstacle::Gpus: return WaitCause::Gpus;
    case Obstacle::Memory: return WaitCause::Memory;
    case Obstacle::Outage:
    case Obstacle::Reserved: return WaitCause::Downtime;
    default: return WaitCause::Scheduler;
  }
}

class QueueSurvey {
public:
  QueueSurvey(const Backlog& backlog, const Books& books, double& steps)
      : backlog_(backlog), books_(books), steps_(steps) {
    books.for_each([&](const Vacancy&, NodeId, NodeId) { steps_per_question_ += 2; });
  }

  void add(const Backlog::Group& group, double jobs) {
    const WaitCause lack = lack_of(group);
    const bool fits = lack == WaitCause::Scheduler;
    const bool is_limited = group.standing == Backlog::Standing::Limited;
    const WaitCause cause = !fits ? lack : is_limited ? WaitCause::Limits : lack_ahead_of(group);
    (fits == is_limited ? split_.direct : split_.indirect)[cause] += jobs;
    split_.by_partition[group.check->shape().partition][cause] += jobs;
  }

  const WaitSplit& split() const { return split_; }

private:
  WaitCause lack_of(const Backlog::Group& group) {
    if (!group.check->shape().impossible.empty()) return WaitCause::Scheduler;
    steps_ += steps_per_question_;
    return cause_of(group.check->obstacle(books_));
  }

  /// What the job lacks that leads the queue for some of the same nodes, in its own partition if one does.
  WaitCause lack_ahead_of(const Backlog::Group& group) {
    const Shape& shape = group.check->shape();
    const auto [known, is_new] = ahead_.try_emplace(shape.partition, WaitCause::Scheduler);
    for (const bool same_partition : {true, false}) {
      for (const Backlog::Group* const other : backlog_.wanting()) {
        if (!is_new || known->second != WaitCause::Scheduler) return known->second;
        if (other->standing != Backlog::Standing::Leading) continue;
        const int partition = other->check->shape().partition;
        if ((partition == shape.partition) != same_partition) continue;
        NodeSet common = backlog_.selector().nodes_of(partition);
        common &= backlog_.selector().nodes_of(shape.partition);
        if (!common.empty()) known->second = lack_of(*other);
      }
    }
    return known->second;
  }

  const Backlog& backlog_;
  const Books& books_;
  double& steps_;
  double steps_per_question_ = 10;
  std::map<int, WaitCause> ahead_;  ///< By partition.
  WaitSplit split_;
};

}  // namespace

WaitSplit split_waiting(const Backlog& backlog, const Books& books, Random& random, double& steps) {
  QueueSurvey survey(backlog, books, steps);
  const bool asks_all = std::ssize(backlog.wanting()) <= most_groups_asked;
  double position = random.unit();
  for (const Backlog::Group* const group : backlog.wanting()) {
    if (group->counted == 0 || group->standing > Backlog::Standing::Limited) continue;
    const double before = std::floor(position);
    position += 1.0 * most_groups_asked * group->counted / backlog.counted_for_room();
    const double weight = asks_all ? group->counted : std::floor(position) - before;
    if (weight > 0) survey.add(*group, weight);
  }
  return survey.split();
}

}  // namespace twinrack
