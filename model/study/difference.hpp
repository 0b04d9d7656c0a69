#pragma once

#include "model/study/batch.hpp"
#include "model/study/results.hpp"

namespace twinrack::study {

/// A variant is never better if it has other jobs than the baseline, or drops, kills or starves some.
Difference difference_of(std::span<const Sample> replicas, const Figures& own, const Figures& baseline,
                         const Method& method);

}  // namespace twinrack::study
