#pragma once

#include <functional>

#include "model/study/batch.hpp"
#include "model/study/estimate.hpp"

/// One figure of each replica. `get` gives a number, or an optional one.
namespace twinrack::study {

template <class Get>
std::vector<double> values_of(std::span<const Sample> replicas, Get get) {
  std::vector<double> values;
  for (const Sample& sample : replicas) {
    if (const std::optional<double> value = std::invoke(get, sample)) values.push_back(*value);
  }
  return values;
}

template <class Get>
std::optional<Estimate> estimate_of(std::span<const Sample> replicas, Get get) {
  const std::vector<double> values = values_of(replicas, get);
  return values.empty() ? std::nullopt : std::optional(mean_of(values));
}

template <class Get>
double average_of(std::span<const Sample> replicas, Get get) {
  return estimate_of(replicas, get).value_or(Estimate{}).value;
}

/// Each stretch's mean over the replicas. Empty where the replicas have jobs of their own, and so show that luck too.
inline std::vector<double> shared_stretches(std::span<const Sample> replicas, std::vector<double> Sample::*stretches,
                                            const Method& method) {
  if (method.draws_new_jobs() && replicas.size() > 1) return {};
  std::vector<double> means((replicas.front().*stretches).size());
  for (const Sample& sample : replicas) {
    if ((sample.*stretches).size() != means.size()) return {};
    for (std::size_t i = 0; i < means.size(); ++i)
      means[i] += (sample.*stretches)[i] / static_cast<double>(replicas.size());
  }
  return means;
}

}  // namespace twinrack::study
