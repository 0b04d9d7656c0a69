#pragma once

#include "model/study/study.hpp"

namespace twinrack::study {

/// The study's scene with its demand times `factor`.
SceneOptions grown(const Study& study, double factor);

/// Finds, to 5%, the growth at which today's cluster first misses a target on average. `today` is at a growth of 1.
Headroom find_headroom(const Study& study, const Samples& today, const Player& play);

/// What grows, in words: "demand", or such as "demand from GPU jobs".
std::string growing_demand(const Study& study);

}  // namespace twinrack::study
