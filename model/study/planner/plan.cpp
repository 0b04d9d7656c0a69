#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/base/quantity_text.hpp"
#include "model/base/text.hpp"
#include "model/study/planner/headroom.hpp"
#include "model/study/planner/search.hpp"
#include "model/study/variant.hpp"
#include "model/study/wording.hpp"

namespace twinrack::study {
namespace {

/// Changes to slurm.conf that cost nothing and often help, as far as the cluster lacks them.
std::vector<Alternative> usual_policies(const Scene& today) {
  if (today.policy == Policy::Fcfs) return {{"backfill", {"policy=easy"}}};
  if (today.policy != Policy::Slurm) return {};
  const SlurmSettings& slurm = today.cluster.slurm;
  if (!slurm.scheduler.backfill) return {{"backfill", {"slurm.SchedulerType=sched/backfill"}}};
  std::vector<Alternative> policies;
  if (slurm.scheduler.bf_max_job_test < 2'000) policies.push_back({"deeper backfill", {"slurm.bf_max_job_test=2000"}});
  if (const PrioritySettings& priority = slurm.priority; !priority.favor_small) {
    const double weight =
        std::max({priority.age_weight, priority.fair_share_weight, priority.job_size_weight, 1'000.0});
    policies.push_back({"small jobs first",
                        {"slurm.PriorityType=priority/multifactor", "slurm.PriorityFavorSmall=YES",
                         fmt::format("slurm.PriorityWeightJobSize={:.0f}", weight)}});
  }
  return policies;
}

void mark_frontier(std::vector<Option>& options) {
  const auto wait = [](const Option& option) {
    const Variant& variant = option.variant;
    const bool counts = variant.figures.mean_wait && (!variant.difference || !variant.difference->harms_jobs);
    return counts ? variant.figures.mean_wait->value : never.value;
  };
  double shortest = never.value;
  for (auto first = options.begin(); first != options.end();) {
    const auto end =
        std::find_if(first, options.end(), [&](const Option& option) { return option.cost != first->cost; });
    Option& best = *std::ranges::min_element(first, end, {}, wait);
    best.on_frontier = wait(best) < shortest;
    shortest = std::min(shortest, wait(best));
    first = end;
  }
}

std::string years_text(double years) { return years == 1 ? "a year" : fmt::format("{:g} years", years); }

std::string targets_sentence(const Figures& figures) {
  std::vector<std::string> parts;
  parts.reserve(figures.targets.size());
  for (const TargetResult& target : figures.targets)
    parts.push_back(fmt::format("{} for \"{}\"", figure_text(target), target.text));
  return fmt::format("{}{}", fmt::join(parts, ", and "),
                     figures.refused > 0 ? fmt::format(". {} cannot run at all", jobs_text(figures.refused)) : "");
}

std::string cost_phrase(const Option& option, const Plan& result) {
  std::string text = money_text(option.price, result.currency) + (result.example_prices ? " at example prices" : "");
  if (option.electricity == 0) return text;
  return fmt::format("{}, and {} of electricity in {}", text, money_text(option.electricity, result.currency),
                     years_text(result.lifetime_years));
}

std::string plan_answer(const Plan& result) {
  const std::string demand =
      result.growth == 1 ? "" : fmt::format(" at {:.3g} times today's {}", result.growth, result.growing);
  if (!result.choice) {
    std::vector<std::string> limits;
    if (result.budget) limits.push_back("the budget of " + money_text(*result.budget, result.currency));
    if (result.power_cap_watts) limits.push_back("the power cap of " + format_amount(*result.power_cap_watts, "W"));
    const Option& nearest = result.options[*result.nearest];
    if (result.power_cap_watts && nearest.peak_watts > result.power_cap_watts) {
      return fmt::format("Nothing meets the targets within the power cap of {}: today's cluster can already draw {}.",
                         format_amount(*result.power_cap_watts, "W"), format_amount(*nearest.peak_watts, "W"));
    }
    const bool is_close = std::ranges::all_of(nearest.variant.figures.targets, &TargetResult::met);
    return fmt::format("Nothing {}{}{} meets the targets{}{}. The nearest is {}{}, with {}.",
                       result.exhaustive ? "on the list" : "that was tried", limits.empty() ? "" : " within ",
                       fmt::join(limits, " and "), is_close ? " beyond doubt" : "", demand, nearest.variant.name,
                       nearest.purchase.empty() ? "" : " for " + cost_phrase(nearest, result),
                       targets_sentence(nearest.variant.figures));
  }
  const Option& choice = result.options[*result.choice];
  const std::string action =
      !choice.purchase.empty() ? fmt::format("Buy {}, for {}.", choice.variant.name, cost_phrase(choice, result))
      : choice.policy.empty()  ? "Buy nothing, and change nothing."
                               : fmt::format("Buy nothing, and change the policy: {}.", choice.policy);
  return fmt::format("{} On fresh seeds{}, that gives {}.", action, demand,
                     targets_sentence(choice.confirmation->figures));
}

void add_assumptions(const Study& study, double load, Plan& result) {
  std::vector<std::string>& list = result.heading.assumptions;
  if (result.example_prices) list.insert(list.begin(), "The prices are examples, not quotes. Put in your own.");
  if (result.growth != 1) {
    list.push_back(fmt::format("The {} changes by {:+g}% a year for {}.", result.growing, study.growth_per_year * 100,
                               years_text(study.years)));
  }
  if (!study.method.draws_new_jobs()) {
    list.emplace_back("The targets' ranges are for the jobs of this period. Another period may differ by far more.");
  }
  if (result.price_per_kwh) {
    list.push_back(fmt::format(
        "An option costs its price, and its new hardware's electricity for {} at {:g} {} a kWh, a PUE of {:g} "
        "and today's load of {:.0f}%. The budget limits the price alone.",
        years_text(result.lifetime_years), *result.price_per_kwh, result.currency, study.prices.pue, load * 100));
  }
  list.emplace_back(
      "To be chosen, an option must meet each target over its whole interval on fresh seeds, and drop, kill and starve "
      "no jobs. A target's time counts from when a job is eligible.");
  list.push_back(fmt::format(
      "The plan tried {}{}", counted(std::ssize(result.options), "option"),
      result.exhaustive
          ? ", and left out none that could be cheaper."
          : ". One that it left out may be cheaper, or may meet the targets. With enough `tries`, it tries them all."));
}

void require_targets(const Study& study, const Figures& figures) {
  for (const TargetResult& target : figures.targets) {
    if (target.figure) continue;
    throw InputError(study.where,
                     fmt::format("the target \"{}\" is about no job of this workload; check its name, or leave it out",
                                 target.text));
  }
}

/// Today's first. Throws InputError if one of them, or the price list, does not fit the cluster.
std::vector<FreeChange> free_changes(const Study& study, const Scene& today) {
  std::vector<FreeChange> changes{{{}, Shop(study, today, 0)}};
  for (const Alternative& policy : study.policies.value_or(usual_policies(today))) {
    try {
      changes.push_back({policy, Shop(study, load_scene(with_settings(study.scene, policy.settings)), 0)});
    } catch (const InputError& error) {
      throw InputError(study.where, fmt::format("policies.{}: {}", policy.name, error.what()));
    }
  }
  return changes;
}

/// The search for the headroom needs it even if no growth is planned.
void require_jobs_to_grow(const Study& study) {
  if (study.growth_key == Study().growth_key) return;
  try {
    load_scene(grown(study, 1.1));
  } catch (const InputError& error) {
    throw InputError(study.where, fmt::format("growth_of: {}", error.what()));
  }
}

}  // namespace

Plan plan(const Study& study, const Scene& today, const Player& play) {
  if (study.method.targets.empty()) {
    throw InputError(study.where,
                     fmt::format("a plan needs `targets`, such as `targets: [95% of jobs start within 4 h]`{}",
                                 study.axes.empty() ? "" : "; this study is for `twinrack sweep`"));
  }
  // Before anything is simulated, so that a fault in the price list is told at once.
  std::vector<FreeChange> policies = free_changes(study, today);
  require_jobs_to_grow(study);

  const PriceList& prices = study.prices;
  Plan result{.currency = prices.currency,
              .example_prices = prices.is_example,
              .price_per_kwh = prices.price_per_kwh,
              .budget = study.budget,
              .lifetime_years = prices.lifetime_years,
              .growth_per_year = study.growth_per_year,
              .years = study.years,
              .growth = std::pow(1 + study.growth_per_year, study.years)};
  result.pue = prices.pue;
  result.growing = growing_demand(study);
  if (study.power_cap) result.power_cap_watts = study.power_cap->value;

  const Samples now = play({"simulating today", study.method, study.scene}).baseline;
  result.heading = heading_of(study.title, now, study.method);
  const Figures figures = figures_of(now.replicas, study.method);
  require_targets(study, figures);
  const SceneOptions later = grown(study, result.growth);
  const Samples unchanged = result.growth == 1 ? now : play({"simulating the growth", study.method, later}).baseline;
  const Heading planned = heading_of("", unchanged, study.method);
  result.heading.demand = planned.demand;
  result.heading.bottleneck = planned.bottleneck;

  const double load = figures.cpu_utilisation.value_or(Estimate{}).value;
  Shop shop(study, today, load);
  Trials trials(study, later, unchanged, shop, std::move(policies), play);
  result.exhaustive = search(trials, shop);
  const std::optional<Candidate> choice = trials.choose();
  for (const Candidate& candidate : trials.in_order()) {
    if (candidate == choice) result.choice = result.options.size();
    const Option& option = result.options.emplace_back(*trials.find(candidate));
    if (!result.choice && !option.variant.failure.empty()) result.exhaustive = false;
  }
  if (!choice) {
    const auto nearest =
        std::ranges::min_element(result.options, {}, [&](const Option& option) { return trials.distance(option); });
    result.nearest = nearest - result.options.begin();
  }
  mark_frontier(result.options);
  result.headroom = find_headroom(study, now, play);
  result.heading.answer = plan_answer(result);
  add_assumptions(study, load, result);
  return result;
}

}  // namespace twinrack::study
