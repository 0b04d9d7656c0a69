#include "model/live/completion.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "model/base/hostlist.hpp"
#include "model/base/text.hpp"
#include "model/formats/platform.hpp"
#include "model/scheduler/controller/actions.hpp"
#include "model/scheduler/controller/admission.hpp"
#include "model/scheduler/controller/eligibility.hpp"

namespace twinrack::live {
namespace {

void fit_to_partitions(ObservedJob& job, const Cluster& cluster) {
  std::vector<std::string_view> names = split(job.partition.str(), ",");
  std::erase_if(names, [&](std::string_view name) { return cluster.find_partition(Symbol(name)) == nullptr; });
  if (names.empty() && job.state != JobState::Pending) names.emplace_back(cluster.partitions.front().name.str());
  if (names.empty()) return;
  job.partition = Symbol(fmt::to_string(fmt::join(names, ",")));
  if (job.time_limit == Seconds{}) job.time_limit = cluster.find_partition(Symbol(names.front()))->max_time;
}

/// For each node, what is in use beyond the jobs that can be seen.
std::vector<Holding> unexplained_use(const Observation& observation) {
  std::vector<Holding> left;
  std::unordered_map<std::string, std::size_t> places;
  for (const ObservedNode& node : observation.nodes) {
    places.emplace(node.in_use.nodes, left.size());
    left.push_back(node.in_use);
  }
  for (const ObservedJob& job : observation.jobs) {
    for (const Holding& holding : job.holdings) {
      for (const std::string& name : expand_hostlist(holding.nodes)) {
        if (!places.contains(name)) continue;
        Holding& rest = left[places[name]];
        if (job.state == JobState::Running) rest.cpus -= holding.cpus;
        rest.memory = std::max(Mebibytes{}, rest.memory - holding.memory);
        for (const GpuGroup& held : holding.gpus) {
          const auto same = std::ranges::find(rest.gpus, held.type, &GpuGroup::type);
          if (same != rest.gpus.end()) same->count = std::max(0, same->count - held.count);
        }
      }
    }
  }
  std::erase_if(left, [](const Holding& holding) { return holding.cpus <= 0; });
  return left;
}

/// One for each node. Slurm gives no job the id 0.
void stand_in_for_hidden_jobs(Observation& observation, const Cluster& cluster) {
  std::int64_t cpus = 0;
  int number = 0;
  for (Holding& holding : unexplained_use(observation)) {
    const std::optional<NodeId> node = cluster.find_node(holding.nodes);
    const Partition* longest = nullptr;
    for (const Partition& partition : cluster.partitions) {
      const bool has_node = node && std::ranges::binary_search(partition.nodes, *node);
      if (has_node && (longest == nullptr || partition.max_time > longest->max_time)) longest = &partition;
    }
    if (longest == nullptr) continue;
    cpus += holding.cpus;
    observation.jobs.push_back({.id = {0, ++number},
                                .name = Symbol("(hidden)"),
                                .user = Symbol("(others)"),
                                .partition = longest->name,
                                .state = JobState::Running,
                                .request = {fmt::format("--ntasks={}", holding.cpus), "--no-requeue"},
                                .holdings = {std::move(holding)},
                                .submit = observation.now,
                                .start = observation.now,
                                .time_limit = longest->max_time == never ? day : longest->max_time});
  }
  observation.gaps.push_back({fmt::format(
      "other users' jobs (PrivateData). Their running ones hold {} on {}, assumed to have just started with "
      "the longest limit allowed; their pending ones are missing, so real starts may be later",
      counted(cpus, "CPU"), counted(number, "node"))});
}

/// By the id of each of the observation's jobs that is in the queue at time 0.
std::map<JobId, std::int64_t> modelled_priorities(const Scene& scene) {
  const std::vector<Job>& jobs = scene.workload.jobs;
  Controller controller(scene.cluster, jobs, Policy::Slurm, scene.workload.calendar);
  for (const TimedAction& action : scene.actions) {
    if (std::holds_alternative<CreateReservation>(action.action)) apply_action(controller, action);
  }
  for (JobIndex job = 0; job < std::ssize(jobs); ++job) submit_job(controller, job);
  review_jobs(controller);
  std::map<JobId, std::int64_t> priorities;
  for (const Entry& entry : controller.queue.entries()) {
    for (const JobId id : {jobs[entry.job].id, JobId{jobs[entry.job].id.number}})
      priorities[id] = std::max<std::int64_t>(priorities[id], entry.priority);
  }
  return priorities;
}

/// Without weights Slurm counts down from job to job, so only the order means anything.
void boost_by_order(std::vector<ObservedJob*> queued) {
  if (std::ranges::is_sorted(queued, std::greater{}, &ObservedJob::priority)) return;
  std::ranges::stable_sort(queued, std::greater{}, &ObservedJob::priority);
  std::int64_t rank = std::ssize(queued);
  for (ObservedJob* job : queued) {
    std::erase_if(job->request, [](const std::string& option) { return option.starts_with("--nice="); });
    job->boost = rank--;
  }
}

void boost_by_difference(const std::vector<ObservedJob*>& queued, const Scene& scene) {
  const std::map<JobId, std::int64_t> modelled = modelled_priorities(scene);
  std::vector<std::pair<std::int64_t, ObservedJob*>> differences;
  for (ObservedJob* job : queued) {
    if (const auto own = modelled.find(job->id); own != modelled.end())
      differences.emplace_back(job->priority - own->second, job);
  }
  if (differences.empty()) return;
  // What all have in common changes no order, and Slurm's figures are up to a PriorityCalcPeriod old.
  std::ranges::stable_sort(differences, {}, [](const auto& difference) { return difference.first; });
  const std::int64_t common = differences[differences.size() / 2].first;
  const PrioritySettings& weights = scene.cluster.slurm.priority;
  const double noise = 1 + weights.age_weight * std::min(1.0, weights.calc_period / weights.max_age) +
                       (weights.fair_share_weight + weights.job_size_weight) / 100;
  constexpr std::int64_t largest = 2'000'000'000;
  for (const auto& [difference, job] : differences) {
    if (std::abs(static_cast<double>(difference - common)) > noise)
      job->boost = std::clamp(difference - common, -largest, largest);
  }
}

}  // namespace

void complete(Observation& observation) {
  std::vector<std::string> unused_notes;
  const Cluster cluster = build_cluster(observation.platform, unused_notes);
  for (ObservedJob& job : observation.jobs) fit_to_partitions(job, cluster);
  for (ObservedJob& job : observation.past) fit_to_partitions(job, cluster);
  // An operator sees all jobs whatever the site hides.
  const bool sees_others =
      std::ranges::adjacent_find(observation.jobs, std::not_equal_to{}, &ObservedJob::user) != observation.jobs.end();
  if (observation.may_hide_jobs && !sees_others) stand_in_for_hidden_jobs(observation, cluster);
}

bool match_priorities(Observation& observation, const Scene& scene) {
  std::vector<ObservedJob*> queued;
  for (ObservedJob& job : observation.jobs) {
    if (job.state == JobState::Pending && job.priority > 0) queued.push_back(&job);
  }
  if (scene.cluster.slurm.priority.multifactor) {
    boost_by_difference(queued, scene);
  } else {
    boost_by_order(queued);
  }
  return std::ranges::any_of(queued, [](const ObservedJob* job) { return job->boost != 0; });
}

}  // namespace twinrack::live
