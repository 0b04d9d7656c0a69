#pragma once

#include "model/formats/field.hpp"
#include "model/run/scene.hpp"

namespace twinrack {

/// Adds a note for each input of a loaded scene that has no effect, or whose effect rests on an assumed figure.
/// `platform` and `baseline` are the documents of its two clusters.
void note_silent_inputs(const Field& platform, const Field& baseline, Scene& scene);

}  // namespace twinrack
