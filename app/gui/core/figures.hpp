#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/gui/core/run_data.hpp"

namespace twinrack::gui {

/// One of a run's headline figures, as `twinrack run` prints it.
struct Figure {
  std::string name;
  std::optional<double> value;
  std::string text;  ///< "–" if there is no value.
  bool is_share = false;
  bool is_headline = false;  ///< One of the few to show where there is little room.
};

/// Always the same ones, in the same order.
std::vector<Figure> figures_of(const RunData& data);

/// "−12%", or for shares "+3.1 pt". Empty if either has no value.
std::string change_text(const Figure& before, const Figure& after);

}  // namespace twinrack::gui
