#include "model/study/study.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/study/variant.hpp"
#include "model/study/wording.hpp"

namespace twinrack::study {
namespace {

/// The last axis changes fastest.
std::vector<Sweep::Row> combinations(const std::vector<Axis>& axes) {
  std::vector<Sweep::Row> rows(1);
  for (const Axis& axis : axes) {
    std::vector<Sweep::Row> longer;
    for (const Sweep::Row& row : rows) {
      for (const Alternative& value : axis.values) {
        Sweep::Row& next = longer.emplace_back(row);
        next.values.push_back(value.name);
        Variant& variant = next.variant;
        variant.name += fmt::format("{}{}{}", variant.name.empty() ? "" : ", ",
                                    axis.key == "variant" ? "" : axis.key + '=', value.name);
        variant.settings.insert(variant.settings.end(), value.settings.begin(), value.settings.end());
      }
    }
    rows = std::move(longer);
  }
  return rows;
}

std::string sweep_answer(const std::vector<Sweep::Row>& rows) {
  if (rows.size() == 1) return fmt::format("{}. {}", rows[0].variant.name, rows[0].variant.difference->sentence);
  const Variant* best = nullptr;
  std::array<long long, 3> verdicts{};
  long long failed = 0;
  for (const auto& [values, variant] : rows) {
    ++(variant.difference ? verdicts.at(static_cast<std::size_t>(variant.difference->verdict)) : failed);
    if (!variant.difference || variant.difference->verdict != Verdict::Better) continue;
    if (best == nullptr || variant.difference->change.value < best->difference->change.value) best = &variant;
  }
  const auto& [unclear, better, worse] = verdicts;
  std::string counts = fmt::format("Of {}, against the baseline: {} better, {} worse, {} unclear{}.",
                                   counted(std::ssize(rows), "variant"), better, worse, unclear,
                                   failed > 0 ? fmt::format(", {} failed", failed) : "");
  if (best == nullptr) return counts;
  return fmt::format("{} The mean wait falls most with {}: from {} to {}.", counts, best->name,
                     time_text({best->difference->before}), time_text({best->difference->after}));
}

}  // namespace

Comparison compare(const SceneOptions& first, const SceneOptions& second, const Method& method, const Player& play) {
  const Played played = play({"comparing", method, first, {second}});
  const auto name = [](const SceneOptions& side) {
    return side.settings.empty() ? side.scene : fmt::format("{} with {}", side.scene, fmt::join(side.settings, ", "));
  };
  Comparison comparison{heading_of(fmt::format("{} against {}", name(second), name(first)), played.baseline, method),
                        variant_of(name(first), first.settings, played.baseline, method),
                        variant_of(name(second), second.settings, played.variants.front(), method, &played.baseline)};
  if (!comparison.second.difference) {
    throw std::runtime_error(fmt::format("{} failed: {}", name(second), comparison.second.failure));
  }
  comparison.heading.answer = comparison.second.difference->sentence;
  return comparison;
}

Batch batch_of(const Study& study) {
  Batch batch{"sweeping", study.method, study.scene};
  for (const Sweep::Row& row : combinations(study.axes))
    batch.variants.push_back(with_settings(study.scene, row.variant.settings));
  return batch;
}

Sweep sweep(const Study& study, const Player& play) {
  if (study.axes.empty()) {
    throw InputError(study.where, fmt::format("this study varies nothing; add `vary: {{nodes.n.count: [20, 24]}}`{}",
                                              study.method.targets.empty() ? "" : ", or give it to `twinrack plan`"));
  }
  Sweep result{.rows = combinations(study.axes)};
  const Played played = play(batch_of(study));

  result.heading = heading_of(study.title, played.baseline, study.method);
  result.baseline = variant_of("baseline", {}, played.baseline, study.method);
  for (const Axis& axis : study.axes) result.keys.push_back(axis.key);
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    Variant& variant = result.rows[i].variant;
    variant = variant_of(variant.name, variant.settings, played.variants[i], study.method, &played.baseline);
  }
  if (std::ranges::none_of(result.rows, [](const Sweep::Row& row) { return row.variant.failure.empty(); })) {
    const Variant& first = result.rows.front().variant;
    throw InputError(study.where, fmt::format("every variant failed. {}: {}", first.name, first.failure));
  }
  result.heading.answer = sweep_answer(result.rows);
  return result;
}

}  // namespace twinrack::study
