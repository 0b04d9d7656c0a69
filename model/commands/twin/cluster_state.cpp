#include "model/commands/twin/cluster_state.hpp"

#include <algorithm>
#include <limits>

namespace twinrack {

const JobRecord* ClusterState::find(JobId id) const {
  auto found = latest_.upper_bound({id.number, id.task < 0 ? std::numeric_limits<int>::max() : id.task});
  if (found == latest_.begin()) return nullptr;
  const auto [number, task] = (--found)->first;
  return number == id.number && (id.task < 0 || task == id.task) ? &jobs[found->second] : nullptr;
}

void ClusterState::update_jobs(std::size_t count, std::vector<JobRecord> changed, const std::vector<int>& places) {
  const auto note = [&](int place) {
    int& latest = latest_.try_emplace(latest_.end(), {jobs[place].id.number, jobs[place].id.task})->second;
    latest = std::max(latest, place);
  };
  const bool goes_back = count < jobs.size();
  jobs.resize(count);
  if (goes_back) latest_.clear();
  for (int place = 0; goes_back && place < std::ssize(jobs); ++place) note(place);
  for (std::size_t i = 0; i < changed.size(); ++i) {
    jobs[places[i]] = std::move(changed[i]);
    note(places[i]);
  }
  ++version_;
}

}  // namespace twinrack
