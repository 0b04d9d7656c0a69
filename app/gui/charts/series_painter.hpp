#pragma once

#include <QPainter>

#include "app/gui/charts/chart.hpp"

namespace twinrack::gui {

/// Paints a chart's series into `plot`. This is the only way in to Qt Charts, which Qt deprecates from 6.10. It takes
/// some milliseconds, so keep the result. `em` is the height of text.
void paint_series(QPainter& painter, const Chart& chart, const QRectF& plot, double em);

}  // namespace twinrack::gui
