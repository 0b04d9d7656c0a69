#include "model/analysis/attempt_order.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

namespace twinrack {
namespace {

/// For each attempt that was requeued, the one that followed it.
std::map<AttemptId, AttemptId> successors(const std::vector<Attempt>& attempts, const std::set<JobId>& requeued) {
  // Jobs may share an id, so an attempt is matched with the one that ended last before it was submitted.
  std::multimap<std::tuple<JobId, int, Seconds>, AttemptId> unmatched;
  std::map<AttemptId, AttemptId> next;
  for (AttemptId id = 0; id < std::ssize(attempts); ++id) {
    const Attempt& attempt = attempts[id];
    if (!requeued.contains(attempt.id)) continue;
    const auto is_previous = [&](auto entry) {
      return entry != unmatched.end() && std::get<JobId>(entry->first) == attempt.id &&
             std::get<int>(entry->first) == attempt.number - 1;
    };
    auto previous = unmatched.upper_bound({attempt.id, attempt.number - 1, attempt.submit});
    if (previous != unmatched.begin() && is_previous(std::prev(previous))) --previous;
    if (is_previous(previous)) {
      next[previous->second] = id;
      unmatched.erase(previous);
    }
    unmatched.emplace(std::tuple(attempt.id, attempt.number, attempt.end), id);
  }
  return next;
}

}  // namespace

std::vector<AttemptId> attempt_order(const History& history) {
  const std::vector<Attempt>& attempts = history.attempts;
  std::set<JobId> requeued;
  for (auto later = attempts.rbegin(); later != attempts.rend() && later->number != 1; ++later) {
    requeued.insert(later->id);
  }
  std::vector<AttemptId> order(attempts.size());
  std::iota(order.begin(), order.end(), 0);
  // Users who wait for results submit out of the workload's order.
  const auto firsts = std::span(order).first(
      std::ranges::partition_point(attempts, [](const Attempt& job) { return job.number == 1; }) - attempts.begin());
  const auto submit_of = [&](AttemptId id) { return attempts[id].submit.value; };
  if (!std::ranges::is_sorted(firsts, {}, submit_of)) std::ranges::stable_sort(firsts, {}, submit_of);
  if (requeued.empty()) return order;

  const std::map<AttemptId, AttemptId> next = successors(attempts, requeued);
  std::vector<bool> placed(attempts.size());
  for (const AttemptId first : std::exchange(order, {})) {
    if (placed[first]) continue;
    order.push_back(first);
    for (auto link = next.find(first); link != next.end(); link = next.find(link->second)) {
      order.push_back(link->second);
      placed[link->second] = true;
    }
  }
  return order;
}

}  // namespace twinrack
