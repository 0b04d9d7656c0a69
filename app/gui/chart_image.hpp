#pragma once

#include <QColor>
#include <QList>
#include <QPixmap>
#include <QRectF>
#include <QString>
#include <vector>

#include "app/gui/theme.hpp"

namespace twinrack::gui {

/// Lines over time, as plain data. This is the only way in to Qt Charts, which Qt deprecates from 6.10.
struct ChartImage {
  struct Line {
    QString name;
    QColor colour;
    QList<QPointF> points;
    bool filled = false;
  };
  struct Axis {
    struct Tick {
      double at = 0;
      QString label;
    };
    double from = 0, to = 1;
    std::vector<Tick> ticks;
    bool labelled = true;
  };

  std::vector<Line> lines;  ///< From the back to the front.
  Axis x, y;
  QRectF plot;  ///< The labels go outside it.

  /// On a clear background. It takes tens of milliseconds, so keep the result.
  QPixmap render(QSize size, double pixel_ratio, const Theme& theme) const;
};

}  // namespace twinrack::gui
