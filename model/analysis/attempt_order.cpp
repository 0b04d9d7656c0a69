#include "model/analysis/attempt_order.hpp"

#include <map>
#include <numeric>
#include <set>
#include <tuple>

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
  if (requeued.empty()) return order;

  const std::map<AttemptId, AttemptId> next = successors(attempts, requeued);
  std::vector<bool> placed(attempts.size());
  order.clear();
  for (AttemptId first = 0; first < std::ssize(attempts); ++first) {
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
