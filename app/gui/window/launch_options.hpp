#pragma once

#include <QSize>
#include <QStringList>
#include <optional>
#include <string>

#include "model/base/calendar.hpp"
#include "model/formats/scene_file.hpp"

namespace twinrack::gui {

/// The command line of twinrack-gui.
struct LaunchOptions {
  SceneOptions scene;
  std::string view, panel, at, select;
  std::vector<std::string> what_if;
  QString screenshot;
  std::optional<QSize> size;
  std::optional<bool> dark;
  bool projector = false;
  std::string answer;  ///< To --help or --version, in the place of a window.
};

/// Throws InputError.
LaunchOptions parse_launch_options(const QStringList& arguments);
Seconds parse_moment(const std::string& text, const Calendar& calendar);

}  // namespace twinrack::gui
