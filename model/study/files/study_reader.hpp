#pragma once

#include "model/study/study.hpp"

namespace twinrack::study {

inline constexpr int most_replicas = 1'000;

/// `options.scene` is a study file or a bundled study; the other options change its scene. Throws InputError.
Study read_study(SceneOptions options);

/// Whether the scene's jobs are the generator's.
bool is_generated(const SceneOptions& scene);

}  // namespace twinrack::study
