#pragma once

#include <QWidget>

#include "app/gui/core/view_state.hpp"
#include "model/report/charts/drawing.hpp"

namespace twinrack::gui {

/// A report's chart, laid out as on its page but for this width and theme. Pointing at a mark says what it is.
class DrawingView : public QWidget {
  Q_OBJECT

public:
  DrawingView(const ViewState& state, report::Chart chart);

  const report::Chart& chart() const { return chart_; }
  bool hasHeightForWidth() const override { return true; }
  int heightForWidth(int width) const override;

protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

private:
  /// Pixels for each unit of the drawing.
  double zoom() const;
  report::Drawing drawing_for(int width) const { return draw(chart_, width / zoom()); }
  QString hint_at(QPointF position) const;

  const ViewState& state_;
  report::Chart chart_;
};

}  // namespace twinrack::gui
