#include "model/study/planner/trials.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "model/study/variant.hpp"
#include "model/study/wording.hpp"

namespace twinrack::study {
namespace {

/// Past any replica that the search itself uses.
constexpr int first_fresh_replica = 100'000;
/// A share of jobs has rare bad weeks, which a handful of replicas can all miss.
constexpr int fewest_to_confirm = 20;

bool meets_on_average(const Variant& variant) {
  return variant.failure.empty() && std::ranges::all_of(variant.figures.targets, &TargetResult::met) &&
         (!variant.difference || (variant.difference->same_jobs && !variant.difference->harms_jobs));
}

bool meets_surely(const Variant& variant) {
  return meets_on_average(variant) && std::ranges::all_of(variant.figures.targets, &TargetResult::certain);
}

}  // namespace

Trials::Trials(const Study& study, SceneOptions scene, const Samples& unchanged, Shop& shop,
               std::vector<FreeChange> policies, const Player& play)
    : study_(study), scene_(std::move(scene)), shop_(shop), policies_(std::move(policies)), play_(play) {
  add({Basket(shop.size())}, unchanged, nullptr);
}

const Option* Trials::find(const Candidate& candidate) const {
  const auto found = options_.find(candidate);
  return found == options_.end() ? nullptr : &found->second;
}

std::vector<std::string> Trials::settings_of(const Candidate& candidate) const {
  const FreeChange& policy = policies_[candidate.policy];
  std::vector<std::string> settings = policy.change.settings;
  std::ranges::move(policy.shop.settings_for(candidate.basket), std::back_inserter(settings));
  return settings;
}

bool Trials::is_within_cap(const Option& option) const {
  return !study_.power_cap || option.peak_watts <= study_.power_cap->value;
}

void Trials::add(const Candidate& candidate, const Samples& samples, const Samples* baseline) {
  const Shop::Quote& quote = *shop_.quote(candidate.basket);
  Option& option = options_[candidate] = {.purchase = quote.lines,
                                          .policy = policies_[candidate.policy].change.name,
                                          .price = quote.price,
                                          .electricity = quote.electricity,
                                          .cost = quote.cost()};
  if (quote.peak) option.peak_watts = quote.peak->value;
  option.variant = variant_of(option_text(option), settings_of(candidate), samples, study_.method, baseline);
  option.meets = meets_surely(option.variant) && is_within_cap(option);
}

bool Trials::simulate(const std::vector<Candidate>& candidates) {
  Batch batch{"trying options", study_.method, scene_};
  std::vector<Candidate> chosen;
  std::set<Candidate> seen;
  for (const Candidate& candidate : candidates) {
    if (chosen.size() == tries_left()) break;
    if (options_.contains(candidate) || !seen.insert(candidate).second || !shop_.quote(candidate.basket)) continue;
    chosen.push_back(candidate);
    batch.variants.push_back(with_settings(scene_, settings_of(candidate)));
  }
  if (chosen.empty()) return false;
  const Played played = play_(batch);
  for (std::size_t i = 0; i < chosen.size(); ++i) add(chosen[i], played.variants[i], &played.baseline);
  return true;
}

Variant Trials::on_fresh_seeds(const Variant& variant) const {
  Batch batch{"confirming on fresh seeds", study_.method, scene_, {}, first_fresh_replica};
  batch.method.replicas = std::max(fewest_to_confirm, 2 * study_.method.replicas);
  if (variant.settings.empty()) return variant_of(variant.name, {}, play_(batch).baseline, batch.method);
  batch.variants = {with_settings(scene_, variant.settings)};
  const Played played = play_(batch);
  return variant_of(variant.name, variant.settings, played.variants.front(), batch.method, &played.baseline);
}

std::optional<Candidate> Trials::choose() {
  for (const Candidate& candidate : in_order()) {
    Option& option = options_.at(candidate);
    if (!option.confirmation && meets_on_average(option.variant) && is_within_cap(option)) {
      option.confirmation = on_fresh_seeds(option.variant);
      option.meets = meets_surely(*option.confirmation);
      // Only the targets are taken: the other figures stay on the seeds that all options share.
      if (option.confirmation->failure.empty()) option.variant.figures.targets = option.confirmation->figures.targets;
    }
    if (option.meets) return candidate;
  }
  return std::nullopt;
}

double Trials::distance(const Option& option) const {
  const Variant& variant = option.variant;
  if (!variant.failure.empty() || (variant.difference && variant.difference->harms_jobs)) return never.value;
  double sum = 0;
  for (std::size_t i = 0; i < study_.method.targets.size(); ++i) {
    const std::optional<Estimate>& figure = variant.figures.targets[i].figure;
    if (figure) sum += std::max(0.0, study_.method.targets[i].shortfall(figure->value));
  }
  const std::optional<Estimate>& today = options_.begin()->second.variant.figures.mean_turnaround;
  const std::optional<Estimate>& own = variant.figures.mean_turnaround;
  return today && own && today->value > 0 ? sum + 0.1 * own->value / today->value : sum;
}

std::vector<Candidate> Trials::in_order() const {
  std::vector<Candidate> order;
  order.reserve(options_.size());
  for (const auto& [candidate, option] : options_) order.push_back(candidate);
  std::ranges::stable_sort(order, {}, [&](const Candidate& candidate) {
    const Option& option = options_.at(candidate);
    return std::tuple(option.cost, !option.variant.settings.empty(), candidate.policy != 0,
                      option.variant.figures.mean_wait.value_or(Estimate{never.value}).value);
  });
  return order;
}

}  // namespace twinrack::study
