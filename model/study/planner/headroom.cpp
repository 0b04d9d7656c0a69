#include "model/study/planner/headroom.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/formats/scene_source.hpp"
#include "model/study/variant.hpp"

namespace twinrack::study {
namespace {

constexpr double least_growth = 0.1, most_growth = 10;
/// An overloaded cluster is slow to simulate, so the search does not leap far past the edge.
constexpr double growth_stride = 1.5;
constexpr double growth_precision = 1.05;

double to_hundredths(double factor) { return std::round(factor * 100) / 100; }

std::optional<double> next_growth(const Headroom& headroom) {
  const auto& [copes, fails] = std::tie(headroom.copes_at, headroom.fails_at);
  const double next = to_hundredths(!fails   ? std::min(*copes * growth_stride, most_growth)
                                    : !copes ? std::max(*fails / growth_stride, least_growth)
                                             : std::sqrt(*copes * *fails));
  const bool is_settled = copes && fails && *fails / *copes <= growth_precision;
  return is_settled || next == copes || next == fails ? std::nullopt : std::optional(next);
}

std::string headroom_sentence(const Headroom& headroom, const Study& study) {
  const std::string demand = growing_demand(study);
  if (!headroom.copes_at) {
    return fmt::format("Today's cluster misses a target even at {:.0f}% of today's {}.", *headroom.fails_at * 100,
                       demand);
  }
  if (*headroom.copes_at < 1) {
    return fmt::format("Today's cluster already misses a target. It would cope with {:.0f}% of today's {}.",
                       *headroom.copes_at * 100, demand);
  }
  const double more = (*headroom.copes_at - 1) * 100;
  if (!headroom.fails_at)
    return fmt::format("Today's cluster still copes with {:.0f}% more {}, the most that was tried.", more, demand);
  return fmt::format(
      "Today's cluster copes with {}, and not with {:.0f}% more{}.",
      more == 0 ? "today's " + demand : fmt::format("{:.0f}% more {}", more, demand), (*headroom.fails_at - 1) * 100,
      headroom.years_left
          ? fmt::format(": {:.1f} years at {:g}% a year", *headroom.years_left, study.growth_per_year * 100)
          : "");
}

}  // namespace

std::string growing_demand(const Study& study) {
  // After "workload.growth_of".
  const std::vector<std::string_view> steps = split(study.growth_key, ".");
  if (steps.size() <= 2) return "demand";
  if (steps.size() == 3) return fmt::format("demand from {} jobs", is_one_of(steps[2], "gpu") ? "GPU" : "CPU");
  return fmt::format("demand from {} {}", steps[2], fmt::join(std::span(steps).subspan(3), "."));
}

SceneOptions grown(const Study& study, double factor) {
  if (factor == 1) return study.scene;
  const SceneSource source = read_scene_source(study.scene);
  Field own(source.root);
  for (const std::string_view step : split(study.growth_key, ".")) own = own[step];
  return with_settings(study.scene,
                       {fmt::format("{}={:.4g}", study.growth_key, factor * own.number(0, never.value).value_or(1))});
}

Headroom find_headroom(const Study& study, const Samples& today, const Player& play) {
  Headroom headroom;
  std::string failure;
  for (std::optional<double> growth = 1; growth; growth = next_growth(headroom)) {
    const Samples samples =
        *growth == 1 ? today : play({"finding today's limit", study.method, grown(study, *growth)}).baseline;
    if (!samples.failure.empty()) {
      failure = fmt::format(" The search ended at {:g} times today's demand: {}", *growth, samples.failure);
      break;
    }
    Headroom::Point& point =
        headroom.points.emplace_back(Headroom::Point{*growth, false, figures_of(samples.replicas, study.method)});
    point.copes = std::ranges::all_of(point.figures.targets,
                                      [](const TargetResult& target) { return target.met || !target.figure; });
    (point.copes ? headroom.copes_at : headroom.fails_at) = growth;
  }
  std::ranges::sort(headroom.points, {}, &Headroom::Point::growth);
  if (headroom.fails_at && study.growth_per_year > 0) {
    headroom.years_left = std::log(std::max(1.0, headroom.copes_at.value_or(1))) / std::log1p(study.growth_per_year);
  }
  headroom.sentence = headroom_sentence(headroom, study) + failure;
  return headroom;
}

}  // namespace twinrack::study
