#include "model/study/planner/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace twinrack::study {
namespace {

/// To simulate in one go, without asking whether each is worth it.
constexpr std::size_t few_enough = 8;
/// Each takes a millisecond or more to price.
constexpr std::size_t most_to_list = 10'000;

class Search {
public:
  Search(Trials& trials, Shop& shop) : trials_(trials), shop_(shop), order_(shop.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_partition(order_, [&](std::size_t item) { return shop.may_save_power(item); });
  }

  bool run() {
    if (const std::optional<Candidate> unchanged = trials_.choose()) {
      // There is nothing to search for, so only enough is tried to draw a frontier.
      trials_.simulate(with_each_policy(*unchanged));
      trials_.simulate(additions(*unchanged));
      return true;
    }
    if (const auto all = untried(never.value, trials_.tries_left())) {
      trials_.simulate(*all);
      return true;
    }
    climb();
    std::optional<Candidate> best = trials_.choose();
    while (best && trials_.simulate(cheaper_neighbours(*best))) best = trials_.choose();
    while (trials_.simulate(dearest_with_a_chance())) {
    }
    const auto rest = untried(cost_to_beat(), few_enough);
    if (rest) trials_.simulate(*rest);
    return untried(cost_to_beat(), 0).has_value();
  }

private:
  double cost_to_beat() {
    const std::optional<Candidate> best = trials_.choose();
    return best ? trials_.find(*best)->cost : never.value;
  }

  bool costs_at_most(const Basket& basket, double limit) {
    const std::optional<Shop::Quote>& quote = shop_.quote(basket);
    return quote && quote->cost() <= limit;
  }

  /// More of an item never costs less, so a count that is too dear ends its branch. False once there are too many.
  bool collect(Basket& basket, std::size_t depth, double limit, std::size_t most, std::vector<Candidate>& found) {
    if (depth == basket.size()) {
      for (Candidate& candidate : with_each_policy({basket})) {
        if (trials_.find(candidate) == nullptr) found.push_back(std::move(candidate));
      }
      return found.size() <= most;
    }
    const std::size_t item = order_[depth];
    for (; basket[item] == 0 || costs_at_most(basket, limit); basket[item] += shop_.step(item)) {
      if (!collect(basket, depth + 1, limit, most, found)) return false;
    }
    basket[item] = 0;
    return true;
  }

  /// Those that cost at most `limit`. Nothing if there are more than `most`.
  std::optional<std::vector<Candidate>> untried(double limit, std::size_t most) {
    Basket basket(shop_.size());
    std::vector<Candidate> found;
    return collect(basket, 0, limit, most, found) ? std::optional(std::move(found)) : std::nullopt;
  }

  /// An option has no chance if it buys part of what surely failed, or has a policy that did not help by itself. The
  /// dearest come first, as each that fails rules out the most.
  std::vector<Candidate> dearest_with_a_chance() {
    std::vector<Candidate> open = untried(cost_to_beat(), most_to_list).value_or(std::vector<Candidate>());
    const auto is_part_of = [](const Candidate& part, const Candidate& whole) {
      return std::ranges::equal(part.basket, whole.basket, std::less_equal()) &&
             (part.policy == whole.policy || part.policy == 0);
    };
    const auto distance_alone = [&](std::size_t policy) {
      const Option* const option = trials_.find({Basket(shop_.size()), policy});
      return option == nullptr ? never.value : trials_.distance(*option);
    };
    const auto helps = [&](std::size_t policy) { return policy == 0 || distance_alone(policy) < distance_alone(0); };
    std::erase_if(open, [&](const Candidate& candidate) { return !helps(candidate.policy); });
    for (const Candidate& tried : trials_.in_order()) {
      const auto is_missed = [](const TargetResult& target) { return target.certain && !target.met; };
      if (!helps(tried.policy) || std::ranges::none_of(trials_.find(tried)->variant.figures.targets, is_missed))
        continue;
      std::erase_if(open, [&](const Candidate& candidate) { return is_part_of(candidate, tried); });
    }
    std::ranges::stable_sort(open, std::greater(), [&](const Candidate& candidate) {
      return std::pair(shop_.quote(candidate.basket)->cost(), candidate.policy);
    });
    std::vector<Candidate> dearest;
    for (const Candidate& candidate : open) {
      if (dearest.size() == few_enough) break;
      if (std::ranges::none_of(dearest, [&](const Candidate& whole) { return is_part_of(candidate, whole); }))
        dearest.push_back(candidate);
    }
    return dearest;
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
