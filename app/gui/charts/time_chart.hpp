#pragma once

#include "app/gui/charts/chart_widget.hpp"

namespace twinrack::gui {

/// What a chart of a run is made from.
struct ChartInput {
  const ViewState& state;
  int buckets = 1;  ///< Of the state's range: each point of a line is the mean over one.
};
using ChartMaker = std::function<Chart(const ChartInput&)>;

/// A chart of the open run that follows the shared range. If its x is time, it marks the clock and the pointer, the
/// legend gives the values there, a click or a drag seeks, and the wheel zooms.
class TimeChart : public ChartWidget {
public:
  TimeChart(ViewState& state, ChartMaker make);

  using ChartWidget::outdate;
  /// "Allocated 87%" and so on, as the legend has them.
  std::vector<std::string> legend();

protected:
  void renew() override;
  void paint_over(Canvas& canvas, const ChartFrame& frame) override;
  void pointed(std::optional<QPointF> point) override;
  void clicked(QPointF point, Qt::MouseButton button) override;
  void dragged(QPointF start, QPointF from, QPointF to) override;
  void wheeled(double factor, QPointF point, Qt::KeyboardModifiers keys) override;

private:
  std::optional<Seconds> moment_at(QPointF point);

  ChartMaker make_;
  bool is_over_time_ = false;
};

/// The clock, the pointer's line and a live cluster's forecast, on a plot of the shared range. The time after the clock
/// fades by `veil`.
void paint_time_marks(Canvas& canvas, const ViewState& state, const QRectF& plot, float veil);

}  // namespace twinrack::gui
