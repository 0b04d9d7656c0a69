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

/// The options that a plan has simulated, and which of them to choose.
class Trials {
public:
  /// `scene` is today's cluster under the planned demand, and `unchanged` its replicas. The first policy is today's.
  Trials(const Study& study, SceneOptions scene, const Samples& unchanged, Shop& shop,
         std::vector<Alternative> policies, const Player& play);

  std::size_t policy_count() const { return policies_.size(); }
  std::size_t tries_left() const { return study_.tries - std::min<std::size_t>(study_.tries, options_.size()); }
  const Option* find(const Candidate& candidate) const;

  /// Simulates those that are new and can be bought, as far as tries are left. False if there was none.
  bool simulate(const std::vector<Candidate>& candidates);

  /// The cheapest that meets the targets, and does so again on fresh seeds. One that is in doubt gets more replicas.
  std::optional<Candidate> choose();

  /// How far an option is from the targets. Among those that are hopeless alike, a shorter turnaround is nearer.
  double distance(const Option& option) const;

  /// Cheapest first. At one cost, today's policy comes first, then the shorter wait.
  std::vector<Candidate> in_order() const;

private:
  void add(const Candidate& candidate, const Samples& samples, const Samples* baseline);
  std::vector<std::string> settings_of(const Candidate& candidate) const;
  Variant play_again(const Option& option, std::string stage, int first_replica, int replicas) const;

  const Study& study_;
  SceneOptions scene_;
  Shop& shop_;
  std::vector<Alternative> policies_;
  const Player& play_;
  std::map<Candidate, Option> options_;
};

}  // namespace twinrack::study
