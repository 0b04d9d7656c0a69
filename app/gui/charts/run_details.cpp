#include "app/gui/charts/run_details.hpp"

#include <map>
#include <unordered_map>
#include <utility>

namespace twinrack::gui {
namespace {

std::vector<RunDetails::ClassWaits> waits_by(const Classifier& classifier, const RunData& data) {
  std::map<JobClass, std::array<std::vector<StepCurve::Change>, 2>> classes;
  const Period whole_run{.steady = false};
  for (const Attempt& job : data.run().history.attempts) {
    if (!job.started() || !whole_run.counts_wait_of(job)) continue;
    auto& [jobs, seconds] = classes[classifier.class_of(job)];
    jobs.push_back({job.submit, 1});
    seconds.push_back({job.submit, (job.start - job.submit).value});
  }
  std::vector<RunDetails::ClassWaits> waits;
  waits.reserve(classes.size());
  for (auto& [kind, totals] : classes)
    waits.push_back({std::string(kind.name), StepCurve(std::move(totals[0])), StepCurve(std::move(totals[1]))});
  return waits;
}

std::vector<RunDetails::FairShare> fair_shares_by(ColourBy by, const RunData& data) {
  const Run& run = data.run();
  const double weight = run.cluster.slurm.priority.fair_share_weight;
  if (weight == 0) return {};
  struct Owner {
    std::unordered_map<Symbol, double> users;
    double sum = 0, mean = 0;
    std::vector<StepCurve::Change> changes;
  };
  std::map<int, Owner> owners;
  for (const PrioritySample& sample : run.history.priorities) {
    Owner& owner = owners[data.owners(by).slot_of(sample.attempt)];
    const double factor = sample.parts.fair_share / weight;
    owner.sum += factor - std::exchange(owner.users[run.history.attempts[sample.attempt].user], factor);
    const double mean = owner.sum / static_cast<double>(owner.users.size());
    owner.changes.push_back({sample.at, mean - std::exchange(owner.mean, mean)});
  }
  std::vector<RunDetails::FairShare> shares;
  shares.reserve(owners.size());
  for (auto& [slot, owner] : owners) {
    const Seconds first = owner.changes.front().at;
    shares.push_back({slot, first, StepCurve(std::move(owner.changes))});
  }
  return shares;
}

}  // namespace

RunDetails::RunDetails(SharedRun data, bool with_causes) : run(std::move(data)) {
  for (std::size_t i = 0; i < classifiers.size(); ++i) waits.at(i) = waits_by(classifiers.at(i), *run);
  if (!with_causes) return;
  idle = idle_capacity(run->run());
  fair_shares = {fair_shares_by(ColourBy::Account, *run), fair_shares_by(ColourBy::User, *run)};
}

}  // namespace twinrack::gui
