#include "model/study/planner/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace twinrack::study {
namespace {

class Search {
public:
  Search(Trials& trials, Shop& shop) : trials_(trials), shop_(shop), order_(shop.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_partition(order_, [&](std::size_t item) { return shop.may_save_power(item); });
  }

  bool run() {
    if (try_all_up_to(never.value)) return true;
    climb();
    std::optional<Candidate> best = trials_.choose();
    while (best && trials_.simulate(cheaper_neighbours(*best))) best = trials_.choose();
    return try_all_up_to(best ? trials_.find(*best)->cost : never.value);
  }

private:
  bool costs_at_most(const Basket& basket, double limit) {
    const std::optional<Shop::Quote>& quote = shop_.quote(basket);
    return quote && quote->cost() <= limit;
  }

  /// More of an item never costs less, so a count that is too dear ends its branch. False once there are too many.
  bool collect(Basket& basket, std::size_t depth, double limit, std::vector<Candidate>& untried) {
    if (depth == basket.size()) {
      for (std::size_t policy = 0; policy < trials_.policy_count(); ++policy) {
        if (trials_.find({basket, policy}) == nullptr) untried.push_back({basket, policy});
      }
      return untried.size() <= trials_.tries_left();
    }
    const std::size_t item = order_[depth];
    for (; basket[item] == 0 || costs_at_most(basket, limit); basket[item] += shop_.step(item)) {
      if (!collect(basket, depth + 1, limit, untried)) return false;
    }
    basket[item] = 0;
    return true;
  }

  bool try_all_up_to(double limit) {
    Basket basket(shop_.size());
    std::vector<Candidate> untried;
    if (!collect(basket, 0, limit, untried)) return false;
    trials_.simulate(untried);
    return true;
  }

  /// With as many more of the item as keep it within `limit`.
  Candidate filled(Candidate candidate, std::size_t item, double limit) {
    const int had = candidate.basket[item];
    int fits = 0;
    for (int too_many = (shop_.most(item) - had) / shop_.step(item) + 1; too_many - fits > 1;) {
      const int middle = (fits + too_many) / 2;
      candidate.basket[item] = had + middle * shop_.step(item);
      (costs_at_most(candidate.basket, limit) ? fits : too_many) = middle;
    }
    candidate.basket[item] = had + fits * shop_.step(item);
    return candidate;
  }

  /// For each item: all that can be added, half of that, and so on down to one step.
  std::vector<Candidate> additions(const Candidate& from) {
    std::vector<Candidate> probes;
    for (std::size_t item = 0; item < shop_.size(); ++item) {
      const int room = filled(from, item, never.value).basket[item] - from.basket[item];
      for (int steps = room / shop_.step(item); steps > 0; steps /= 2) {
        probes.emplace_back(from).basket[item] += steps * shop_.step(item);
      }
    }
    return probes;
  }

  /// The probe that gains most for its cost. Small gains are left out: on a cheap item, chance would look like value.
  std::optional<Candidate> best_value(const Candidate& from, const std::vector<Candidate>& probes) const {
    const Option& now = *trials_.find(from);
    const auto gain = [&](const Candidate& probe) {
      const Option* const option = trials_.find(probe);
      return option == nullptr ? 0 : trials_.distance(now) - trials_.distance(*option);
    };
    double largest = 0;
    for (const Candidate& probe : probes) largest = std::max(largest, gain(probe));
    std::optional<Candidate> best;
    double best_rate = 0;
    for (const Candidate& probe : probes) {
      if (largest == 0 || gain(probe) < largest / 3) continue;
      const double rate = gain(probe) / std::max(trials_.find(probe)->cost - now.cost, 1e-9);
      if (rate > best_rate) best = probe;
      best_rate = std::max(best_rate, rate);
    }
    return best;
  }

  void climb() {
    const Candidate nothing{Basket(shop_.size())};
    const std::vector<Candidate> policies = with_each_policy(nothing);
    trials_.simulate(policies);
    std::optional<Candidate> at = best_value(nothing, policies).value_or(nothing);
    while (at && !trials_.choose() && trials_.tries_left() > 0) {
      const std::vector<Candidate> probes = additions(*at);
      trials_.simulate(probes);
      at = best_value(*at, probes);
    }
  }

  std::vector<Candidate> with_each_policy(const Candidate& candidate) const {
    std::vector<Candidate> all;
    for (std::size_t policy = 0; policy < trials_.policy_count(); ++policy) all.push_back({candidate.basket, policy});
    return all;
  }

  /// Those with less of an item come first, and by themselves, since one of them often ends the need for the swaps.
  std::vector<Candidate> cheaper_neighbours(const Candidate& best) {
    const double cheaper = std::nextafter(trials_.find(best)->cost, -never.value);
    std::vector<Candidate> smaller;
    std::vector<Candidate> swapped = {{best.basket, 0}};
    for (std::size_t item = 0; item < shop_.size(); ++item) {
      for (int steps = best.basket[item] / shop_.step(item); steps > 0; steps /= 2) {
        Candidate& less = smaller.emplace_back(best);
        less.basket[item] -= steps * shop_.step(item);
        if (steps == 1) std::ranges::copy(with_each_policy(less), std::back_inserter(swapped));
        for (std::size_t other = 0; other < shop_.size(); ++other) {
          if (other != item) swapped.push_back(filled(less, other, cheaper));
        }
      }
    }
    const auto is_new = [&](const Candidate& one) { return trials_.find(one) == nullptr && shop_.quote(one.basket); };
    return std::ranges::any_of(smaller, is_new) ? smaller : swapped;
  }

  Trials& trials_;
  Shop& shop_;
  std::vector<std::size_t> order_;  ///< Items that may make room under the power cap come first.
};

}  // namespace

bool search(Trials& trials, Shop& shop) { return Search(trials, shop).run(); }

}  // namespace twinrack::study
