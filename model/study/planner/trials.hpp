#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "model/study/planner/shop.hpp"

namespace twinrack::study {

/// An option before it is simulated.
struct Candidate {
  Basket basket;
  std::size_t policy = 0;  ///< 0 for today's.

  auto operator<=>(const Candidate&) const = default;
};

/// A change that costs nothing.
struct FreeChange {
  Alternative change;
  /// For the cluster as the change leaves it. A purchase comes on top of that, or a change that lists a partition's
  /// nodes would leave out the new ones.
  Shop shop;
};

/// The options that a plan has simulated, and which of them to choose.
class Trials {
public:
  /// `scene` is today's cluster under the planned demand, and `unchanged` its replicas. The first policy is today's.
  Trials(const Study& study, SceneOptions scene, const Samples& unchanged, Shop& shop, std::vector<FreeChange> policies,
         const Player& play);

  std::size_t policy_count() const { return policies_.size(); }
  std::size_t tries_left() const { return study_.tries - std::min<std::size_t>(study_.tries, options_.size()); }
  const Option* find(const Candidate& candidate) const;

  /// Simulates those that are new and can be bought, as far as tries are left. False if there was none.
  bool simulate(const std::vector<Candidate>& candidates);

  /// The cheapest that meets the targets on average, and then beyond doubt on fresh seeds. The search's own seeds
  /// cannot decide that: they favour whichever option was lucky.
  std::optional<Candidate> choose();

  /// How far an option is from the targets. Among those that are hopeless alike, a shorter turnaround is nearer.
  double distance(const Option& option) const;

  /// Cheapest first. At one cost, today's policy comes first, then the shorter wait.
  std::vector<Candidate> in_order() const;

private:
  /// Only today's own hardware can be past it.
  bool is_within_cap(const Option& option) const;
  void add(const Candidate& candidate, const Samples& samples, const Samples* baseline);
  std::vector<std::string> settings_of(const Candidate& candidate) const;
  Variant on_fresh_seeds(const Variant& variant) const;

  const Study& study_;
  SceneOptions scene_;
  Shop& shop_;
  std::vector<FreeChange> policies_;
  const Player& play_;
  std::map<Candidate, Option> options_;
};

}  // namespace twinrack::study
