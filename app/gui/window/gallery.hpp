#pragma once

#include <functional>

#include "app/gui/core/theme.hpp"
#include "model/formats/scene_file.hpp"

namespace twinrack::gui {

/// The bundled scenes, each with a sketch of its cluster and what it shows. Returns at once.
void show_gallery(QWidget* parent, const Theme& theme, const std::function<void(const SceneOptions&)>& open);

}  // namespace twinrack::gui
