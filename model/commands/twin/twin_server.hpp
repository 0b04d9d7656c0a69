#pragma once

#include "model/formats/scene_source.hpp"
#include "model/run/playout.hpp"

namespace twinrack {

/// The scene has a `shell` even if it names none.
Scene load_scene_for_terminal(SceneSource source);

/// The worker behind a terminal: plays one scene as far as each request says, and ends the process when the socket
/// closes.
void serve_terminal(int socket, const Stage& stage);

}  // namespace twinrack
