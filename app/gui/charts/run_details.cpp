#include "app/gui/charts/run_details.hpp"

#include <map>
#include <unordered_map>
#include <utility>

#include "model/analysis/time_order.hpp"

namespace twinrack::gui {
namespace {

using Total = RunDetails::ClassWaits::Total;

std::vector<RunDetails::ClassWaits> waits_by(const Classifier& classifier, const RunData& data) {
  std::map<JobClass, std::vector<Total>> classes;
  const Period whole_run{.steady = false};
  for (const Attempt& job : data.run().history.attempts) {
    if (job.started() && whole_run.counts_wait_of(job))
      classes[classifier.class_of(job)].push_back({job.submit, job.start - job.submit});
  }
  std::vector<RunDetails::ClassWaits> waits;
  waits.reserve(classes.size());
  for (auto& [kind, totals] : classes) {
    sort_by_time(totals, &Total::submit);
    for (std::size_t i = 1; i < totals.size(); ++i) totals[i].waited += totals[i - 1].waited;
    waits.push_back({std::string(kind.name), std::move(totals)});
  }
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

std::pair<std::int64_t, Seconds> RunDetails::ClassWaits::within(Interval range) const {
  const auto first = std::ranges::lower_bound(totals, range.from, std::less(), &Total::submit);
  const auto end = std::ranges::upper_bound(totals, range.to, std::less(), &Total::submit);
  const auto before = [&](auto place) { return place == totals.begin() ? Seconds{} : std::prev(place)->waited; };
  return {end - first, before(end) - before(first)};
}

RunDetails::RunDetails(SharedRun data, bool with_causes) : run(std::move(data)) {
  for (std::size_t i = 0; i < classifiers.size(); ++i) waits.at(i) = waits_by(classifiers.at(i), *run);
  if (!with_causes) return;
  idle = &run->diagnosis().capacity;
  fair_shares = {fair_shares_by(ColourBy::Account, *run), fair_shares_by(ColourBy::User, *run)};
}

}  // namespace twinrack::gui
