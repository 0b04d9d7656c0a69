#pragma once

#include <optional>

#include "app/gui/charts/chart.hpp"
#include "app/gui/core/canvas.hpp"

namespace twinrack::gui {

/// All of a chart but its series: the card, the heading, the legend, the grid and the axes' labels.
class ChartFrame {
public:
  /// `chart` must outlive it. With `left_margin`, in em, the plot lines up with another view's.
  ChartFrame(Canvas& canvas, const Chart& chart, const QRectF& card, std::optional<double> left_margin = {});

  const QRectF& plot() const { return plot_; }
  QPointF position(QPointF value) const;

  void paint(Canvas& canvas) const;
  /// The series' values at `x`, after their names.
  void paint_values(Canvas& canvas, double x) const;

private:
  struct Entry {
    const Series* series = nullptr;
    QRectF name, value;
  };

  /// Gives the bottom of its last line.
  double place_legend(Canvas& canvas);
  void paint_axes(Canvas& canvas) const;

  const Chart* chart_;
  QRectF card_, heading_, plot_;
  std::vector<Entry> legend_;
};

}  // namespace twinrack::gui
