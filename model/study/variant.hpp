#pragma once

#include "model/study/batch.hpp"
#include "model/study/results.hpp"

/// From the replicas of a variant to its figures and its verdict.
namespace twinrack::study {

Figures figures_of(std::span<const Sample> replicas, const Method& method);

/// `samples` has at least one replica, or a failure.
Variant variant_of(std::string name, std::vector<std::string> settings, const Samples& samples, const Method& method,
                   const Samples* baseline = nullptr);

/// All but the answer. Throws std::runtime_error if the baseline failed, since nothing can then be compared.
Heading heading_of(std::string title, const Samples& baseline, const Method& method);

}  // namespace twinrack::study
