#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/study/batch.hpp"
#include "model/study/planner/price_list.hpp"
#include "model/study/results.hpp"

namespace twinrack::study {

/// Settings that go together, under a name.
struct Alternative {
  std::string name;
  std::vector<std::string> settings;
};

/// One thing that a sweep varies.
struct Axis {
  std::string key;
  std::vector<Alternative> values;
};

struct Study {
  std::string name;  ///< Its file's, without the extension.
  std::string title;
  Location where;
  SceneOptions scene;  ///< The baseline.
  Method method;
  Seconds timeout = never;  ///< The CPU time allowed to one simulation.

  std::vector<Axis> axes;  ///< A sweep tries every combination.

  /// For a plan.
  PriceList prices;
  std::optional<std::vector<Alternative>> policies;  ///< Nothing for the usual ones.
  std::optional<double> budget;
  std::optional<Watts> power_cap;
  double growth_per_year = 0, years = 1;
  std::string growth_key = "workload.growth";
  int tries = 120;  ///< The most options to simulate.
};

Comparison compare(const SceneOptions& first, const SceneOptions& second, const Method& method, const Player& play);

/// The simulations of a sweep.
Batch batch_of(const Study& study);

/// Throws InputError if every variant fails.
Sweep sweep(const Study& study, const Player& play);

/// `today` is the study's scene, loaded. Throws InputError if the prices or targets do not fit it.
Plan plan(const Study& study, const Scene& today, const Player& play);

}  // namespace twinrack::study
